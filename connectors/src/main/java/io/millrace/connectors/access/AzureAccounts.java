package io.millrace.connectors.access;

import io.millrace.mashup.source.Addresses;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.TextValue;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** How Azure Storage accounts are addressed, and requests to them signed. */
public final class AzureAccounts {
    /** An emulator has the account's name in the path, where Azure has it in the host. */
    private static final Pattern ROOT =
            Pattern.compile("(?i)https?://(?:(?:localhost|[\\d.]+)(?::\\d+)?/([^/?]+)|([^./?]+)[^/?]*)");

    private static final DateTimeFormatter HTTP_DATE = DateTimeFormatter.ofPattern(
                    "EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US)
            .withZone(ZoneOffset.UTC);

    /** The standard headers that a signature covers. A read sends none of them. */
    private static final String NO_STANDARD_HEADERS = "\n".repeat(11);

    private AzureAccounts() {}

    /** The start of a URL that names the account. */
    public static String root(String url) {
        return parts(url).group();
    }

    private static Matcher parts(String url) {
        Matcher parts = ROOT.matcher(url);
        if (!parts.lookingAt()) {
            throw MError.dataFormat(
                    "A storage account's URL starts with https://.", TextValue.of(Addresses.shown(url)));
        }
        return parts;
    }

    /** A data lake's files are also blobs, at the account's other endpoint. */
    static String atBlobEndpoint(String url) {
        return url.replaceFirst("(?i)^(https?://[^./]+(?:\\.[^./]+)?)\\.dfs\\.", "$1.blob.");
    }

    static boolean isSas(String token) {
        return token.matches("(?s)(.*[?&])?sig=.*");
    }

    /** Adds the headers that sign a read with the account's key. */
    static void sign(String method, URI uri, Map<String, String> headers, String key) {
        Matcher parts = parts(uri.toString());
        String account = parts.group(1) == null ? parts.group(2).toLowerCase(Locale.ROOT) : parts.group(1);
        headers.put("x-ms-date", HTTP_DATE.format(Instant.now()));
        StringBuilder signed = new StringBuilder(method + "\n" + NO_STANDARD_HEADERS);
        new TreeMap<>(headers)
                .forEach((name, value) -> signed.append(name.startsWith("x-ms-") ? name + ":" + value + "\n" : ""));
        signed.append("/" + account + uri.getRawPath());
        Map<String, String> query = new TreeMap<>();
        for (String parameter :
                Objects.requireNonNullElse(uri.getRawQuery(), "").split("&")) {
            String[] pair = parameter.split("=", 2);
            if (pair.length == 2) {
                query.put(pair[0].toLowerCase(Locale.ROOT), Addresses.unescape(pair[1]));
            }
        }
        query.forEach((name, value) -> signed.append("\n" + name + ":" + value));
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(Base64.getDecoder().decode(key.strip()), "HmacSHA256"));
            byte[] signature = mac.doFinal(signed.toString().getBytes(StandardCharsets.UTF_8));
            headers.put(
                    "Authorization",
                    "SharedKey " + account + ":" + Base64.getEncoder().encodeToString(signature));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new Fault(
                    Fault.Reason.DENIED,
                    "The key for " + Addresses.shown(parts.group())
                            + " is not an account key. Copy it again, or give a SAS as token, under credentials in workspace.yaml.");
        }
    }
}
