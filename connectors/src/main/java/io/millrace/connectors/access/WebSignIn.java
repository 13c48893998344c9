package io.millrace.connectors.access;

import io.millrace.mashup.json.JsonReader;
import io.millrace.mashup.source.Addresses;
import io.millrace.mashup.source.Credential;
import io.millrace.mashup.source.WebRequest;
import io.millrace.mashup.source.WebResponse;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.TextValue;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a request and its credential into the call that is sent. */
final class WebSignIn {
    private final Function<HttpCall, WebResponse> send;
    private final Map<Credential, String> accessTokens = new ConcurrentHashMap<>();

    /** @param send makes the calls that ask for access tokens */
    WebSignIn(Function<HttpCall, WebResponse> send) {
        this.send = send;
    }

    HttpCall signed(WebRequest request, String url, byte @Nullable [] content, @Nullable Credential credential) {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.putAll(request.headers());
        String target = Addresses.legalized(request.toAzureStorage() ? AzureAccounts.atBlobEndpoint(url) : url);
        if (request.apiKeyName() != null) {
            if (!(credential instanceof Credential.Key key)) {
                throw new Fault(
                        Fault.Reason.DENIED,
                        "ApiKeyName needs a key for " + Addresses.shown(url)
                                + ". Add {key: \"${NAME}\"} for it under credentials in workspace.yaml.");
            }
            target = Addresses.withParameter(target, request.apiKeyName(), key.key());
        } else if (request.toAzureStorage() && credential instanceof Credential.Key key) {
            AzureAccounts.sign(request.method(), uri(target), headers, key.key());
        } else if (request.toAzureStorage()
                && credential instanceof Credential.Token sas
                && AzureAccounts.isSas(sas.token())) {
            target += (target.contains("?") ? "&" : "?") + sas.token().strip().replaceFirst("^\\?", "");
        } else if (credential != null && !headers.containsKey("Authorization")) {
            headers.put("Authorization", authorization(credential));
        }
        if (content != null) {
            headers.putIfAbsent("Content-Type", "application/x-www-form-urlencoded");
        }
        return new HttpCall(request.method(), uri(target), headers, content, request.timeout());
    }

    /** Drops a credential's access token, which may have expired. Tells whether it had one. */
    boolean forget(Credential credential) {
        return accessTokens.remove(credential) != null;
    }

    /** What a server said, less the secret, which some quote. */
    String withoutSecret(String said, Credential credential) {
        String secret = secret(credential);
        if (secret.isEmpty()) {
            return said;
        }
        String encoded = credential instanceof Credential.OAuthClient
                ? secret
                : authorization(credential).split(" ", 2)[1];
        return said.replace(encoded, "...")
                .replace(Addresses.escape(secret), "...")
                .replace(secret, "...")
                .replaceAll("sig=[^&\\s]*", "sig=...");
    }

    private String secret(Credential credential) {
        if (credential instanceof Credential.Password password) {
            return password.password();
        }
        if (credential instanceof Credential.Key key) {
            return key.key();
        }
        return credential instanceof Credential.Token token ? token.token() : accessTokens.getOrDefault(credential, "");
    }

    private String authorization(Credential credential) {
        if (credential instanceof Credential.OAuthClient client) {
            return "Bearer " + accessTokens.computeIfAbsent(client, unused -> accessToken(client));
        }
        if (credential instanceof Credential.Token token) {
            return "Bearer " + token.token();
        }
        String user = credential instanceof Credential.Password password ? password.user() : "";
        return "Basic "
                + Base64.getEncoder()
                        .encodeToString((user + ":" + secret(credential)).getBytes(StandardCharsets.UTF_8));
    }

    private String accessToken(Credential.OAuthClient client) {
        String form = "grant_type=client_credentials&client_id=" + Addresses.escape(client.clientId())
                + "&client_secret=" + Addresses.escape(client.clientSecret())
                + (client.scope().isEmpty() ? "" : "&scope=" + Addresses.escape(client.scope()));
        WebResponse response;
        try {
            response = send.apply(new HttpCall(
                    "POST",
                    uri(client.tokenUrl()),
                    Map.of("Content-Type", "application/x-www-form-urlencoded", "Accept", "application/json"),
                    form.getBytes(StandardCharsets.UTF_8),
                    WebRequest.DEFAULT_TIMEOUT));
        } catch (MError invalid) {
            throw new Fault(
                    Fault.Reason.DEFINITION,
                    "The tokenUrl under credentials in workspace.yaml must be an http or https URL.");
        }
        try {
            return JsonReader.read(response.excerpt(1 << 20))
                    .asRecord()
                    .get("access_token")
                    .asText();
        } catch (MError noToken) {
            String message = Addresses.shown(client.tokenUrl()) + " gave no access token (status " + response.status()
                    + "). Check clientId, clientSecret and scope under credentials in workspace.yaml.";
            throw WebClient.isTemporary(response.status())
                    ? WebClient.unavailable(message, response.status(), false)
                    : new Fault(Fault.Reason.DENIED, message);
        }
    }

    private static URI uri(String url) {
        try {
            URI uri = new URI(url);
            String path = Objects.requireNonNullElse(uri.getRawPath(), "");
            if (path.isEmpty()) {
                return new URI(url.replaceFirst("\\?|$", "/$0"));
            }
            // Normalising also merges double slashes, which mean something to some servers.
            return path.matches(".*/\\.\\.?(/.*)?") ? uri.normalize() : uri;
        } catch (URISyntaxException e) {
            throw MError.dataFormat("The URL is not valid: " + e.getReason() + ".", TextValue.of(Addresses.shown(url)));
        }
    }
}
