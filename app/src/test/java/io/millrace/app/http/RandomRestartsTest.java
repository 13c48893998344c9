package io.millrace.app.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.orchestrator.support.Background;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/**
 * Makes random changes on a server's process, and ends that in the middle of them, by SIGTERM or by {@code kill -9}. What
 * was confirmed must be there after the restart, and the one change that was under way must be whole or absent. For a long
 * run, set the properties {@code restarts} and {@code seed}.
 */
@Tag("servers")
class RandomRestartsTest {
    private static final int RESTARTS = Integer.getInteger("restarts", 10);
    private static final String API = "/api/workspaces/team";
    private static final String TABLE = "shared T = #table({\"At\"}, {{DateTime.LocalNow()}});";
    private static final List<String> ROLES = List.of("Viewer", "Contributor", "Member", "Admin");
    private static final DateTimeFormatter ONCE =
            DateTimeFormatter.ofPattern("s m H d M '?'", Locale.ROOT).withZone(ZoneOffset.UTC);

    @TempDir
    Path folder;

    private final Random endings = new Random(Long.getLong("seed", 1));
    private final Random random = new Random(endings.nextLong());
    private final Map<String, String> secrets = new HashMap<>();
    private final Map<String, String> tokenIds = new HashMap<>();
    private final Map<String, Instant> slots = new TreeMap<>();
    private final List<String> runs = new ArrayList<>();

    /** Keys such as {@code member u3}, each with what the server should say of it. */
    private Map<String, String> confirmed = new TreeMap<>(Map.of("user admin", "true"));

    private Map<String, String> ifLastChangeHeld = confirmed;
    private Client admin;
    private ServedWorkspace team;
    private int changes;
    private int dataflows;
    private int runsAsked;
    private int runsCompleted;
    private int slotsChecked;
    private volatile boolean ending;

    @Test
    void nothingConfirmedIsLostAndEachSlotRunsOnce() throws IOException, InterruptedException {
        Files.createDirectories(folder.resolve("root/team"));
        Files.writeString(Files.createDirectories(folder.resolve("home")).resolve("server.yaml"), "shutdownWait: 0 s");
        for (int life = 0; life <= RESTARTS; life++) {
            try (ServerProgram program = new ServerProgram(folder, true)) {
                admin = program.admin();
                team = new ServedWorkspace(admin, folder.resolve("root/team"));
                if (life == 0) {
                    team.dataflow("Asked", TABLE).dataflow("Yearly", TABLE);
                }
                checkAccess("after restart " + life, new Client(program.url()));
                checkRuns();
                checkSlots(life == RESTARTS);
                if (life < RESTARTS) {
                    changeUntilEnded(program);
                }
            }
        }
        System.out.printf(
                "%d restarts, %d confirmed changes, %d runs, %d slots%n",
                RESTARTS, changes, runsCompleted, slotsChecked);
        assertThat(slotsChecked).isGreaterThanOrEqualTo(RESTARTS / 2);
    }

    private void changeUntilEnded(ServerProgram program) throws InterruptedException {
        ending = false;
        scheduleSoon();
        CompletableFuture<Boolean> changing = Background.start("changes", () -> {
            try {
                while (true) {
                    changeSomething();
                }
            } catch (UncheckedIOException | Unanswered gone) {
                return ending;
            }
        });
        Thread.sleep(endings.nextInt(2000));
        ending = true;
        if (endings.nextBoolean()) {
            program.stop();
        }
        program.close();
        assertThat(Background.await(changing))
                .as("the server answered until it was ended")
                .isTrue();
    }

    /** A server that is stopping may refuse. */
    private static final class Unanswered extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private Client.Answer change(Consumer<Map<String, String>> effect, Supplier<Client.Answer> call) {
        ifLastChangeHeld = new TreeMap<>(confirmed);
        effect.accept(ifLastChangeHeld);
        Client.Answer answer = call.get();
        if (ending && answer.status() >= 500) {
            throw new Unanswered();
        }
        assertThat(answer.status()).as(answer::text).isBetween(200, 299);
        confirmed = ifLastChangeHeld;
        changes++;
        return answer;
    }

    private void changeSomething() {
        String user = "u" + random.nextInt(5);
        switch (random.nextInt(confirmed.containsKey("user " + user) ? 11 : 6)) {
            case 0 -> changeUser(user);
            case 1 -> {
                String host = "h" + random.nextInt(1000);
                change(
                        state -> state.put("grant", host),
                        () -> admin.put(API + "/grants", Map.of("hosts", List.of(host))));
            }
            case 2 -> changeCredential("https://s" + random.nextInt(4) + ".invalid");
            case 3 -> {
                String cron = "0 " + random.nextInt(60) + " 0 29 2 ?";
                change(state -> state.put("schedule", cron), () -> schedule("Yearly", cron));
            }
            case 4 -> {
                runsAsked++;
                runs.add(change(state -> {}, () -> admin.post(API + "/runs", Map.of("dataflow", "Asked")))
                        .json()
                        .at("/run/id")
                        .asString());
            }
            case 5 -> {
                if (random.nextInt(8) == 0) {
                    scheduleSoon();
                }
            }
            case 6, 7 -> changeMember(user);
            default -> changeToken(user, "t" + random.nextInt(2));
        }
    }

    private void changeUser(String user) {
        if (confirmed.containsKey("user " + user)) {
            change(
                    state -> state.keySet().removeIf(key -> key.contains(" " + user)),
                    () -> admin.delete("/api/users/" + user));
        } else {
            boolean isAdmin = random.nextBoolean();
            change(
                    state -> state.put("user " + user, String.valueOf(isAdmin)),
                    () -> admin.post("/api/users", Map.of("name", user, "admin", isAdmin)));
        }
    }

    private void changeMember(String user) {
        String key = "member " + user;
        String role = ROLES.get(random.nextInt(ROLES.size()));
        if (confirmed.containsKey(key) && random.nextBoolean()) {
            change(state -> state.remove(key), () -> admin.delete(API + "/members/" + user));
        } else {
            change(state -> state.put(key, role), () -> admin.put(API + "/members/" + user, Map.of("role", role)));
        }
    }

    private void changeToken(String user, String label) {
        String key = "token " + user + " " + label;
        String path = "/api/users/" + user + "/tokens";
        if (confirmed.containsKey(key)) {
            change(state -> state.remove(key), () -> admin.delete(path + "/" + tokenIds.get(key)));
        } else {
            JsonNode issued = change(state -> state.put(key, ""), () -> admin.post(path, Map.of("label", label)))
                    .json();
            tokenIds.put(key, issued.at("/token/id").asString());
            secrets.put(issued.at("/token/id").asString(), issued.get("secret").asString());
        }
    }

    private void changeCredential(String source) {
        String key = "credential " + source;
        String field = random.nextBoolean() ? "token" : "key";
        if (confirmed.containsKey(key) && random.nextBoolean()) {
            change(state -> state.remove(key), () -> admin.delete(API + "/credentials?source=" + source));
        } else {
            change(
                    state -> state.put(key, field),
                    () -> admin.put(API + "/credentials", Map.of("source", source, "fields", Map.of(field, "x"))));
        }
    }

    private Client.Answer schedule(String dataflow, String cron) {
        return admin.patch(API + "/dataflows/" + dataflow + "/settings", Map.of("schedule", Map.of("cron", cron)));
    }

    /** A new dataflow with one slot, which comes before the ending, during it, or while no server is up. */
    private void scheduleSoon() {
        String dataflow = "Once" + dataflows++;
        change(
                state -> {},
                () -> admin.post(API + "/dataflows", Map.of("name", dataflow, "text", "section S; " + TABLE)));
        Instant slot = Instant.now().truncatedTo(ChronoUnit.SECONDS).plusSeconds(1 + random.nextInt(6));
        change(state -> {}, () -> schedule(dataflow, ONCE.format(slot)));
        if (Instant.now().isBefore(slot)) {
            slots.put(dataflow, slot);
        }
    }

    private void checkAccess(String when, Client anonymous) {
        Map<String, String> found = new TreeMap<>();
        tokenIds.clear();
        for (JsonNode user : admin.read("/api/users")) {
            String name = user.get("name").asString();
            found.put("user " + name, user.get("admin").asString());
            for (JsonNode token : admin.read("/api/users/" + name + "/tokens")) {
                String key = "token " + name + " " + token.get("label").asString();
                found.put(key, "");
                tokenIds.put(key, token.get("id").asString());
            }
        }
        admin.read(API + "/members")
                .forEach(member -> found.put(
                        "member " + member.get("name").asString(),
                        member.get("role").asString()));
        admin.read(API + "/credentials")
                .forEach(stored -> found.put(
                        "credential " + stored.get("source").asString(),
                        stored.at("/fields/0").asString()));
        admin.read(API + "/grants").get("hosts").forEach(host -> found.put("grant", host.asString()));
        admin.read(API + "/dataflows/Yearly/settings")
                .findValuesAsString("cron")
                .forEach(cron -> found.put("schedule", cron));

        assertThat(found).as(when).isIn(confirmed, ifLastChangeHeld);
        confirmed = found;
        ifLastChangeHeld = found;
        secrets.forEach((id, secret) ->
                anonymous.withToken(secret).get("/api/session").is(tokenIds.containsValue(id) ? 200 : 401));
        secrets.keySet().retainAll(tokenIds.values());
    }

    /** A run that was interrupted is tried again under another id, so each that was asked for completes once. */
    private void checkRuns() {
        List<JsonNode> recorded = new ArrayList<>();
        ServedWorkspace.await("the queue to empty", () -> {
            recorded.clear();
            admin.read(API + "/runs?limit=10000&dataflow=Asked").forEach(recorded::add);
            return recorded.stream()
                            .noneMatch(run -> run.get("status").asString().matches("Queued|InProgress"))
                    && completed(recorded) >= runsCompleted + runs.size();
        });
        assertThat(recorded.stream().map(run -> run.get("id").asString())).containsAll(runs);
        assertThat(completed(recorded)).isLessThanOrEqualTo(runsCompleted + runsAsked);
        runsCompleted = completed(recorded);
        runsAsked = 0;
        runs.clear();
    }

    private static int completed(List<JsonNode> runs) {
        return (int) runs.stream()
                .filter(run -> run.get("status").asString().equals("Completed"))
                .count();
    }

    /** At the end every slot is looked at again, since one could run a second time at any later start. */
    private void checkSlots(boolean all) {
        slots.forEach((dataflow, slot) -> {
            if (all
                    || (slot.isBefore(Instant.now())
                            && slot.isAfter(Instant.now().minusSeconds(60)))) {
                ServedWorkspace.await(
                        "the slot of " + dataflow + " at " + slot,
                        () -> team.runs(dataflow).contains("Scheduled Completed"));
            }
        });
        if (all) {
            team.settle();
            slots.keySet()
                    .forEach(dataflow -> assertThat(Collections.frequency(team.runs(dataflow), "Scheduled Completed"))
                            .as(dataflow)
                            .isOne());
            slotsChecked = slots.size();
        }
    }
}
