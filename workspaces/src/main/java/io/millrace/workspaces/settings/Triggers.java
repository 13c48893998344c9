package io.millrace.workspaces.settings;

import java.time.ZoneId;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * What starts a dataflow's refreshes, and who hears of their failures.
 *
 * @param upstreamByEntity the entities that differ from the dataflow in what they follow
 * @param ownTransaction whether it follows its sources in a run of its own, after they have published
 */
public record Triggers(
        Schedule schedule,
        Upstream upstream,
        Map<String, Upstream> upstreamByEntity,
        boolean ownTransaction,
        Recipients onFailure) {

    /** Which refreshes of the entities that it reads start a refresh of an entity. */
    public enum Upstream {
        NONE,
        SAME_WORKSPACE,
        ANY_WORKSPACE
    }

    public static Triggers of(Setting settings, ZoneId usualZone) {
        Map<String, Upstream> byEntity = new HashMap<>();
        settings.get("entities")
                .entries()
                .forEach((name, entity) -> entity.optional("refreshWithUpstream", Triggers::upstream)
                        .ifPresent(own -> byEntity.put(name, own)));
        return new Triggers(
                Schedule.of(settings.get("schedule"), usualZone),
                settings.optional("refreshWithUpstream", Triggers::upstream).orElse(Upstream.SAME_WORKSPACE),
                byEntity,
                settings.optional("ownTransaction", Setting::flag).orElse(false),
                Recipients.of(settings.get("notify")));
    }

    private static Upstream upstream(Setting setting) {
        return switch (setting.text().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> Upstream.SAME_WORKSPACE;
            case "false", "no", "off" -> Upstream.NONE;
            case "anyworkspace" -> Upstream.ANY_WORKSPACE;
            default -> throw setting.mustBe("true, false or anyWorkspace");
        };
    }

    public Upstream upstreamOf(String entity) {
        return upstreamByEntity.getOrDefault(entity, upstream);
    }
}
