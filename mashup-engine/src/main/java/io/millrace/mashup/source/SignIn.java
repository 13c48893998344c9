package io.millrace.mashup.source;

import java.util.List;
import java.util.Set;

/** The forms of {@link Credential}, with the fields that settings and the web page give for each. */
public enum SignIn {
    PASSWORD("User and password", new Field("user", true, false), new Field("password", false, true)),
    TOKEN("Bearer token", new Field("token", true, true)),
    KEY("Key", new Field("key", true, true)),
    OAUTH_CLIENT(
            "OAuth client",
            new Field("clientId", true, false),
            new Field("clientSecret", true, true),
            new Field("tokenUrl", true, false),
            new Field("scope", false, false));

    public record Field(String name, boolean required, boolean secret) {}

    private final String label;
    private final List<Field> fields;

    SignIn(String label, Field... fields) {
        this.label = label;
        this.fields = List.of(fields);
    }

    public String label() {
        return label;
    }

    public List<Field> fields() {
        return fields;
    }

    /** Whether some names are its required fields, and perhaps its others. */
    boolean fits(Set<String> given) {
        return fields.stream().allMatch(field -> !field.required() || given.contains(field.name()))
                && fields.stream().map(Field::name).toList().containsAll(given);
    }
}
