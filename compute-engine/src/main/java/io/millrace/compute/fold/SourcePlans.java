package io.millrace.compute.fold;

import io.millrace.compute.sql.Unfoldable;
import io.millrace.compute.targets.source.SourceDialect;
import io.millrace.compute.targets.source.SourceSession;
import io.millrace.connectors.database.Database;
import io.millrace.connectors.database.DatabaseTable;
import io.millrace.mashup.library.Context;
import io.millrace.mashup.plan.Buffer;
import io.millrace.mashup.plan.Filter;
import io.millrace.mashup.plan.StopFolding;
import io.millrace.mashup.value.TableValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the parts of plans that one source database can compute. */
public final class SourcePlans {
    private SourcePlans() {}

    /** The database that holds every table that a plan reads, if there is one and nothing walls it off. */
    public static Optional<Database> databaseOf(TableValue plan) {
        Set<TableValue> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Set<TableValue> seenFiltered = Collections.newSetFromMap(new IdentityHashMap<>());
        List<Database> found = new ArrayList<>();
        return isOpen(plan, false, seen, seenFiltered, found) ? found.stream().findFirst() : Optional.empty();
    }

    /** A query that several entities share is read once, unless this one asks for only some of its rows. */
    private static boolean isOpen(
            TableValue node,
            boolean filtered,
            Set<TableValue> seen,
            Set<TableValue> seenFiltered,
            List<Database> found) {
        if (!(filtered ? seenFiltered : seen).add(node)) {
            return true;
        } else if (node instanceof DatabaseTable table) {
            found.add(table.database());
            return found.get(0).isSameAs(table.database())
                    && SourceDialect.of(table.database().kind()).isPresent();
        } else if (node instanceof StopFolding
                || node instanceof Buffer
                || (node instanceof SharedTable && !filtered)) {
            return false;
        }
        return !node.inputs().isEmpty()
                && node.inputs().stream()
                        .allMatch(
                                input -> isOpen(input, filtered || node instanceof Filter, seen, seenFiltered, found));
    }

    /** Whether a second pass over a plan might give its rows in another order. */
    public static boolean readsDatabase(TableValue plan) {
        return Plans.nodesOf(plan).stream().anyMatch(DatabaseTable.class::isInstance);
    }

    /** Whether a plan's source can take it whole. Nothing is run, so its data may yet make it give up. */
    public static boolean covers(TableValue plan, Demand demand, Context context, Placements placements) {
        Optional<Database> database = databaseOf(plan);
        if (database.isEmpty()) {
            return false;
        }
        try (PlanFolder folder =
                new PlanFolder(new SourceSession(database.get(), sql -> {}), context, placements, null)) {
            folder.rehearse(plan, demand);
            return true;
        } catch (Unfoldable refused) {
            return false;
        }
    }
}
