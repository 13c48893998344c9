package io.millrace.app.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.server.cluster.ServerDatabase;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Passwords, sessions and tokens. */
class SignInTest extends OnServer {
    private final String name = "ana@" + workspace.name;
    private final Map<String, String> signIn =
            Map.of("name", name.toUpperCase(Locale.ROOT), "password", "a long password");

    private static String cookie(Client.Answer answer, String cookie) {
        return answer.headers().allValues("Set-Cookie").stream()
                .filter(line -> line.startsWith(cookie + "="))
                .findFirst()
                .orElseThrow();
    }

    private static String value(String cookie) {
        return cookie.split("[=;]")[1];
    }

    private Client browser(String... session) {
        String csrf = value(cookie(server.anonymous().get("/api/session").is(401), "XSRF-TOKEN"));
        return server.anonymous()
                .with("X-XSRF-TOKEN", csrf)
                .with("Cookie", "XSRF-TOKEN=" + csrf + (session.length == 0 ? "" : "; millrace_session=" + session[0]));
    }

    private Client signedIn() {
        String cookie = cookie(browser().post("/api/session", signIn).is(200), "millrace_session");
        assertThat(cookie).contains("HttpOnly", "SameSite=Lax");
        return browser(value(cookie));
    }

    @BeforeEach
    void addUser() {
        admin.post("/api/users", signIn).is(201);
    }

    @Test
    void aSessionNeedsTheCsrfTokenToChangeAnythingAndEndsAtSignOut() {
        assertThat(server.anonymous().post("/api/session", signIn).refusal(403)).startsWith("CsrfTokenMissing");
        Client ana = signedIn();
        Client.Answer me = ana.get("/api/session").is(200);
        assertThat(me.json().get("name").asString()).isEqualTo(name);
        assertThat(me.header("Content-Security-Policy")).startsWith("default-src 'self'");
        ana.with("X-XSRF-TOKEN", "forged").post("/api/tokens", "{'label': 'x'}").is(403);
        ana.post("/api/tokens", "{'label': 'x'}").is(201);
        ana.delete("/api/session").is(204);
        ana.get("/api/session").is(401);
    }

    @Test
    void aNewPasswordEndsTheOtherSessionsAndIsStoredOnlyAsAHash() {
        Client here = signedIn();
        Client elsewhere = signedIn();
        here.put("/api/session/password", "{'current': 'wrong', 'password': 'another long one'}")
                .is(400);
        here.put("/api/session/password", "{'current': 'a long password', 'password': 'short'}")
                .is(400);
        here.put("/api/session/password", "{'current': 'a long password', 'password': 'another long one'}")
                .is(204);
        here.get("/api/session").is(200);
        elsewhere.get("/api/session").is(401);
        assertThat(server.part(ServerDatabase.class)
                        .query("SELECT password_hash FROM server_user WHERE name = ?", row -> row.getString(1), name))
                .singleElement()
                .asString()
                .startsWith("$2a$");
    }

    @Test
    void wrongPasswordsMakeTheNameWait() {
        for (int i = 0; i < 5; i++) {
            browser()
                    .post("/api/session", Map.of("name", name, "password", "wrong"))
                    .is(401);
        }
        assertThat(browser().post("/api/session", signIn).is(429).header("Retry-After"))
                .isEqualTo("30");
        assertThat(browser()
                        .post("/api/session", "{'name': 'x', 'password': null}")
                        .refusal(400))
                .contains("'password'");
    }

    @Test
    void aTokenWorksUntilItIsRevokedAndAsAPasswordOnlyReads() {
        Client ana = signedIn();
        JsonNode issued = ana.post("/api/tokens", "{'label': 'nightly', 'days': 30}")
                .is(201)
                .json();
        String secret = issued.get("secret").asString();
        assertThat(ana.get("/api/tokens").text()).contains("nightly").doesNotContain(secret);
        Client excel = server.anonymous()
                .with(
                        "Authorization",
                        "Basic "
                                + Base64.getEncoder()
                                        .encodeToString(("any:" + secret).getBytes(StandardCharsets.UTF_8)));
        excel.get("/api/workspaces").is(200);
        excel.post("/api/workspaces", "{'name': 'x'}").is(401);
        server.newUser("other@" + workspace.name)
                .delete("/api/tokens/" + issued.at("/token/id").asString())
                .is(404);
        server.anonymous().withToken(secret).get("/api/session").is(200);
        ana.delete("/api/tokens/" + issued.at("/token/id").asString()).is(204);
        server.anonymous().withToken(secret).get("/api/session").is(401);
    }

    @Test
    void aWrongTokenIsNoSignInAndNeverFallsBackOnTheSession() {
        Client ana = signedIn();
        for (String header : List.of("Bearer wrong", "Bearer not base64!", "Bearer", "Basic !", "Other x")) {
            Client.Answer refused = ana.with("Authorization", header).get("/api/session");
            assertThat(refused.refusal(401)).startsWith("Unauthorized");
            ana.with("Authorization", header)
                    .post("/api/tokens", "{'label': 'x'}")
                    .is(401);
            server.anonymous()
                    .with("Authorization", header)
                    .get("/actuator/health")
                    .is(200);
        }
        assertThat(ana.get("/api/session").is(200).headers().allValues("Set-Cookie"))
                .noneMatch(cookie -> cookie.startsWith("JSESSIONID"));
    }

    @Test
    void theLastAdminCannotGo() {
        admin.delete("/api/users/admin").is(409);
        admin.patch("/api/users/admin", "{'admin': false}").is(409);
        assertThat(admin.read("/api/users").toString()).contains("{\"name\":\"admin\",\"admin\":true");
    }
}
