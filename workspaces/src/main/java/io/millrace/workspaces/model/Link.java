package io.millrace.workspaces.model;

import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.Site;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A reference in M to an entity of another dataflow. Workspaces and dataflows are given by name or by id.
 *
 * @param workspace null for the link's own workspace
 * @param entity null if only the data can tell, so that it may be any of the dataflow's
 */
public record Link(
        @Nullable String workspace,
        String dataflow,
        @Nullable String entity,
        Site site) {
    public static final String ENTITY_FUNCTION = "Millrace.Entity";
    public static final String POWER_PLATFORM_FUNCTION = "PowerPlatform.Dataflows";
    public static final String POWER_BI_FUNCTION = "PowerBI.Dataflows";

    public static final Set<String> FUNCTIONS = Set.of(ENTITY_FUNCTION, POWER_PLATFORM_FUNCTION, POWER_BI_FUNCTION);

    /** Says that this link is broken, why, and where it is. */
    public String broken(String why) {
        return new Fault(Fault.Reason.DEFINITION, "Broken link: " + why)
                .at(site)
                .describe();
    }
}
