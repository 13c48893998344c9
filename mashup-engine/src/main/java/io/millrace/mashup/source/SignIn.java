package io.millrace.mashup.source;

import java.util.List;
import java.util.Set;

/** The forms of {@link Credential}, with the fields that settings and the web page give for each. */
public enum SignIn {
    PASSWORD("User and password", new FormField("user", true, false), new FormField("password", false, true)),
    TOKEN("Bearer token", new FormField("token", true, true)),
    KEY("Key", new FormField("key", true, true)),
    OAUTH_CLIENT(
            "OAuth client",
            new FormField("clientId", true, false),
            new FormField("clientSecret", true, true),
            new FormField("tokenUrl", true, false),
            new FormField("scope", false, false));

    public record FormField(String name, boolean required, boolean secret) {}

    private final String label;
    private final List<FormField> fields;

    SignIn(String label, FormField... fields) {
        this.label = label;
        this.fields = List.of(fields);
    }

    public String label() {
        return label;
    }

    public List<FormField> fields() {
        return fields;
    }

    /** Whether some names are its required fields, and perhaps its others. */
    boolean fits(Set<String> given) {
        return fields.stream().allMatch(field -> !field.required() || given.contains(field.name()))
                && fields.stream().map(FormField::name).toList().containsAll(given);
    }
}
