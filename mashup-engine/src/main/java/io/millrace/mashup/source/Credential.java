package io.millrace.mashup.source;

import java.util.Map;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** How to sign in to a source. No credential shows its secret when printed. */
public sealed interface Credential {
    /**
     * Reads the settings {@code {user, password}}, {@code {token}}, {@code {key}} or {@code {clientId, clientSecret,
     * tokenUrl, scope}}, of which {@code scope} is optional.
     *
     * @throws IllegalArgumentException with a message for the user, if they are none of these
     */
    static Credential of(Map<String, String> settings) {
        UnaryOperator<String> get = name -> settings.getOrDefault(name, "");
        SignIn form = Stream.of(SignIn.values())
                .filter(each -> each.fits(settings.keySet()))
                .findFirst()
                .orElseThrow(() ->
                        new IllegalArgumentException("A credential is {user, password}, {token}, {key} or {clientId, "
                                + "clientSecret, tokenUrl, scope}, but this one has " + new TreeSet<>(settings.keySet())
                                + "."));
        return switch (form) {
            case PASSWORD -> new Password(get.apply("user"), get.apply("password"));
            case TOKEN -> new Token(get.apply("token"));
            case KEY -> new Key(get.apply("key"));
            case OAUTH_CLIENT ->
                new OAuthClient(
                        get.apply("tokenUrl"), get.apply("clientId"), get.apply("clientSecret"), get.apply("scope"));
        };
    }

    record Password(String user, String password) implements Credential {
        @Override
        public String toString() {
            return "the password of " + user;
        }
    }

    record Token(String token) implements Credential {
        @Override
        public String toString() {
            return "a token";
        }
    }

    record Key(String key) implements Credential {
        @Override
        public String toString() {
            return "a key";
        }
    }

    /** OAuth's client credentials grant. An empty scope is not sent. */
    record OAuthClient(String tokenUrl, String clientId, String clientSecret, String scope) implements Credential {
        @Override
        public String toString() {
            return "the secret of client " + clientId;
        }
    }
}
