package io.millrace.workspaces.settings;

import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.source.Credential;
import io.millrace.mashup.source.SignIn;
import io.millrace.workspaces.DefinitionException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What workspace.yaml says.
 *
 * @param map replacements for prefixes of paths, URLs and servers, with their variables not yet expanded
 * @param credentials how to sign in to each source
 * @param azure the settings of the blob container that holds the data; null if the home does
 * @param functions names the file of M that every dataflow can use; null if there is none
 * @param keptVersions how many published versions stay for {@code query --at} and rollback
 * @param gracePeriod how long files stay after a newer version replaced them
 * @param parameters for each dataflow that has them and does not set them itself
 * @param environment what the chosen environment says that a dataflow's own settings cannot override
 */
public record WorkspaceSettings(
        @Nullable String id,
        Culture culture,
        ZoneId timeZone,
        Map<String, String> map,
        Map<String, Secret> credentials,
        @Nullable Secret azure,
        int keptVersions,
        Duration gracePeriod,
        Recipients onFailure,
        @Nullable SparkSettings spark,
        boolean writeDestinations,
        @Nullable Setting functions,
        Map<String, Setting> parameters,
        InEnvironment environment) {

    /**
     * @param name null if none is chosen
     * @param defined whether workspace.yaml has it
     * @param forbidsDestinations whether it turns off {@code writeDestinations}
     * @param parametersOfEach those of every environment, chosen or not
     */
    public record InEnvironment(
            @Nullable String name,
            boolean defined,
            Map<String, Setting> parameters,
            boolean forbidsDestinations,
            List<Map<String, Setting>> parametersOfEach) {}

    public static WorkspaceSettings of(Setting root) {
        return of(root, null);
    }

    /** @param environment the one whose settings go over the others */
    public static WorkspaceSettings of(Setting root, @Nullable String environment) {
        root.allowing(
                "id",
                "culture",
                "timeZone",
                "map",
                "credentials",
                "parameters",
                "retention",
                "storage",
                "notify",
                "spark",
                "writeDestinations",
                "functions",
                "environments");
        Map<String, Setting> environments = root.get("environments").entries();
        // A mistake in production's settings shows in any environment.
        environments.forEach((name, own) -> {
            objectionToEnvironment(name).ifPresent(why -> {
                throw own.error(why);
            });
            merged(root, own, name);
        });
        if (environment != null && !environments.isEmpty() && !environments.containsKey(environment)) {
            throw root.get("environments")
                    .error("There is no environment '" + environment + "'. "
                            + DefinitionException.hint("environment", environment, environments.keySet()));
        }
        return merged(
                root,
                environment == null ? Setting.none() : environments.getOrDefault(environment, Setting.none()),
                environment);
    }

    /** An environment's name becomes part of a folder's. */
    public static Optional<String> objectionToEnvironment(String name) {
        return name.matches("[A-Za-z0-9][\\w-]{0,39}")
                ? Optional.empty()
                : Optional.of("'" + name
                        + "' cannot name an environment. Use up to 40 letters, digits, hyphens and underscores.");
    }

    private static WorkspaceSettings merged(Setting root, Setting own, @Nullable String environment) {
        own.allowing(
                "map", "credentials", "parameters", "writeDestinations", "storage", "retention", "notify", "spark");
        Function<String, Setting> chosen = key -> own.has(key) ? own.get(key) : root.get(key);
        Map<String, String> map = new LinkedHashMap<>();
        Map<String, Secret> credentials = new LinkedHashMap<>();
        for (Setting level : List.of(root, own)) {
            level.get("map").entries().forEach((from, to) -> {
                // Keys match in any case, and the first that does would win.
                map.keySet().removeIf(earlier -> level == own && !from.startsWith("/") && sameKey(earlier, from));
                map.put(from, to.text());
            });
            level.get("credentials").entries().forEach((source, fields) -> {
                credentials.keySet().removeIf(earlier -> level == own && sameKey(earlier, source));
                credentials.put(source, credential(fields));
            });
        }
        Setting retention = chosen.apply("retention").allowing("versions", "gracePeriod");
        return new WorkspaceSettings(
                root.optional("id", Setting::text).orElse(null),
                root.optional("culture", Setting::culture).orElseGet(() -> Culture.of("en-US")),
                root.optional("timeZone", Setting::zone).orElse(ZoneOffset.UTC),
                map,
                credentials,
                chosen.apply("storage")
                        .allowing("azure")
                        .optional("azure", WorkspaceSettings::azure)
                        .orElse(null),
                retention.optional("versions", count -> count.number(1, 10_000)).orElse(5),
                retention.optional("gracePeriod", Setting::duration).orElse(Duration.ofHours(1)),
                Recipients.of(chosen.apply("notify")),
                Optional.of(chosen.apply("spark"))
                        .filter(Setting::isSet)
                        .map(SparkSettings::of)
                        .orElse(null),
                chosen.apply("writeDestinations").or(false, Setting::flag),
                root.optional("functions", name -> name).orElse(null),
                root.get("parameters").entries(),
                new InEnvironment(
                        environment,
                        environment != null && root.get("environments").has(environment),
                        own.get("parameters").entries(),
                        !own.get("writeDestinations").or(true, Setting::flag),
                        root.get("environments").entries().values().stream()
                                .map(each -> each.get("parameters").entries())
                                .toList()));
    }

    private static boolean sameKey(String one, String other) {
        UnaryOperator<String> plain = key -> key.replace('\\', '/').replaceFirst("/+$", "");
        return plain.apply(one).equalsIgnoreCase(plain.apply(other));
    }

    /** What a file with this text would say. */
    public static WorkspaceSettings parse(String yaml) {
        return parse(yaml, null);
    }

    public static WorkspaceSettings parse(String yaml, @Nullable String environment) {
        return of(Setting.parse(yaml, "workspace.yaml", true), environment);
    }

    /** Whether a password, a key or a token of these settings comes from a variable. */
    public boolean keepsSecretIn(String variable) {
        return Stream.concat(credentials.values().stream(), Stream.ofNullable(azure))
                .flatMap(Secret::secretVariables)
                .anyMatch(variable::equals);
    }

    private static Secret credential(Setting setting) {
        Map<String, Setting> fields = setting.allowing(SignIn.fieldNames()).entries();
        try {
            Credential.of(fields.keySet().stream().collect(Collectors.toMap(name -> name, name -> "")));
        } catch (IllegalArgumentException e) {
            throw setting.error(String.valueOf(e.getMessage()));
        }
        return new Secret(fields);
    }

    private static Secret azure(Setting setting) {
        Map<String, Setting> fields = setting.allowing(
                        "connectionString",
                        "endpoint",
                        "sas",
                        "identity",
                        "tenantId",
                        "clientId",
                        "clientSecret",
                        "container",
                        "folder",
                        "cacheSize")
                .entries();
        return new Secret(fields);
    }
}
