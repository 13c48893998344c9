package io.millrace.workspaces.settings;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;

/** Who is told when a refresh on a server fails. */
public record Recipients(List<String> email, List<URI> webhooks) {
    static Recipients of(Setting setting) {
        setting.allowing("email", "webhook");
        return new Recipients(
                setting.get("email").items().stream().map(Recipients::address).toList(),
                setting.get("webhook").items().stream().map(Recipients::url).toList());
    }

    public static boolean isAddress(String text) {
        return text.matches("[\\w.+'-]+@[\\w-][\\w.-]*");
    }

    private static String address(Setting setting) {
        if (!isAddress(setting.text())) {
            throw setting.mustBe("an e-mail address, or a list of them");
        }
        return setting.text();
    }

    private static URI url(Setting setting) {
        try {
            URI url = new URI(setting.text());
            if (url.getHost() != null && setting.text().matches("https?://.*")) {
                return url;
            }
        } catch (URISyntaxException e) {
            // Refused below, like any other text that is no URL.
        }
        throw setting.error("'webhook' must be an http or https URL, or a list of them.");
    }
}
