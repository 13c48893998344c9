package io.millrace.partitions.storage.azure;

import io.millrace.mashup.value.Fault;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a workspace's {@code storage.azure} setting says, checked. */
final class AzureSettings {
    private static final Set<String> COMMON = Set.of("container", "folder", "cacheSize");
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,6}) ?([MGT])B");

    enum SignIn {
        CONNECTION_STRING("connectionString"),
        SAS("endpoint sas"),
        IDENTITY("endpoint identity"),
        USER_ASSIGNED_IDENTITY("endpoint identity clientId"),
        SERVICE_PRINCIPAL("endpoint tenantId clientId clientSecret");

        private final String settings;

        SignIn(String settings) {
            this.settings = settings;
        }
    }

    private final Map<String, String> values;
    private final SignIn signIn;

    AzureSettings(Map<String, String> values) {
        this.values = Map.copyOf(values);
        Set<String> given = new TreeSet<>(values.keySet());
        given.removeAll(COMMON);
        this.signIn = Stream.of(SignIn.values())
                .filter(way -> given.equals(Set.of(way.settings.split(" "))))
                .findFirst()
                .orElseThrow(() -> wrong(
                        "Give connectionString; or endpoint with sas, with identity, or with tenantId, clientId and clientSecret. It has "
                                + given + "."));
        if (!get("container").matches("(?=.{3,63}$)[a-z0-9]+(-[a-z0-9]+)*+")) {
            throw wrong("Name a container: 3 to 63 lower-case letters, digits and single hyphens.");
        }
        if (values.containsKey("endpoint") && !get("endpoint").matches("https?://[^?@\\s]+")) {
            throw wrong("The endpoint is a URL without a query, such as https://ACCOUNT.blob.core.windows.net.");
        }
        if (values.containsKey("identity") && !Set.of("managed", "default").contains(get("identity"))) {
            throw wrong("The identity is 'managed' or 'default'.");
        }
        if (signIn != SignIn.CONNECTION_STRING
                && signIn != SignIn.SAS
                && !get("endpoint").startsWith("https:")) {
            throw wrong("An Entra identity needs an https endpoint.");
        }
    }

    SignIn signIn() {
        return signIn;
    }

    /** Empty text for a setting that is not given. */
    String get(String name) {
        return values.getOrDefault(name, "").strip();
    }

    /** What the name of each of the workspace's blobs starts with. */
    String prefix(String workspaceKey) {
        String folder = values.getOrDefault("folder", workspaceKey).replaceAll("^/|/$", "");
        if (!folder.matches("[\\w-][\\w.-]*+(/[\\w-][\\w.-]*+)*+")) {
            throw wrong("The folder is a path of letters, digits, hyphens and underscores, such as team/sales.");
        }
        return folder + "/";
    }

    long cacheBytes() {
        Matcher size = SIZE.matcher(values.getOrDefault("cacheSize", "10 GB"));
        if (!size.matches()) {
            throw wrong("Write cacheSize as a whole number and a unit, such as 500 MB or 20 GB.");
        }
        return Long.parseLong(size.group(1))
                << (20 + 10 * "MGT".indexOf(size.group(2).toUpperCase(Locale.ROOT)));
    }

    static Fault wrong(String advice) {
        return new Fault(Fault.Reason.DEFINITION, "storage.azure in workspace.yaml is not valid. " + advice);
    }
}
