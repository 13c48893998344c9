package io.millrace.server.preview;

import io.millrace.compute.FoldReport;
import io.millrace.compute.WriteRequest;
import io.millrace.compute.engine.ComputeEngine;
import io.millrace.connectors.scaffold.Scaffold;
import io.millrace.mashup.error.ErrorCode;
import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.value.Cancellation;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.MashupException;
import io.millrace.mashup.value.Memory;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.Value;
import io.millrace.orchestrator.evaluate.Evaluator;
import io.millrace.orchestrator.home.Home;
import io.millrace.orchestrator.home.OtherWorkspaces;
import io.millrace.orchestrator.home.RunScratch;
import io.millrace.orchestrator.home.Session;
import io.millrace.orchestrator.plan.Preparation;
import io.millrace.orchestrator.plan.Progress;
import io.millrace.orchestrator.plan.RefreshPlan;
import io.millrace.orchestrator.plan.RefreshRequest;
import io.millrace.orchestrator.plan.RunOptions;
import io.millrace.orchestrator.support.TimeLimit;
import io.millrace.partitions.table.Manifest;
import io.millrace.server.registry.HostedWorkspace;
import io.millrace.workspaces.lineage.Workspace;
import io.millrace.workspaces.model.Dataflow;
import io.millrace.workspaces.model.Entity;
import io.millrace.workspaces.model.EntityName;
import io.millrace.workspaces.model.Query;
import io.millrace.workspaces.settings.ComputeMode;
import io.millrace.workspaces.settings.HomeSettings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Evaluates the steps of drafts, with the workspace's own credentials and grants. It stores nothing. */
public final class Previews {
    /**
     * @param step null for the query's result
     * @param asker an earlier request of the same asker is cancelled, as its answer is no longer wanted
     */
    public record Request(
            Draft draft, String query, @Nullable String step, String asker) {}

    /** @param advice how to make it fold; empty if it does, or if nothing would be gained */
    public record PlacedStep(String name, String runsOn, String reason, String advice) {}

    public record Placement(List<PlacedStep> steps, List<String> sql, List<String> notes) {}

    /** @param unstored the entities that were evaluated afresh, as their stored rows would not be the draft's */
    private record Subject(Supplier<Value> value, ComputeEngine engine, WriteRequest request, List<String> unstored) {}

    private final Session session;
    private final ComputeEngine engine;
    private final HomeSettings.Limits limits;
    private final Map<String, Cancellation> running = new ConcurrentHashMap<>();

    public Previews(Session session, ComputeEngine engine, HomeSettings.Limits limits) {
        this.session = session;
        this.engine = engine;
        this.limits = limits;
    }

    public Sample sample(Request request) {
        try {
            return evaluate(
                    request,
                    subject -> subject.engine()
                            .read(() -> Sample.of(Sample.asTable(subject.value().get())), subject.request()));
        } catch (MashupException e) {
            return Sample.failed(Problem.of(e, request.draft().text()));
        }
    }

    public Placement explain(Request request) {
        try {
            return evaluate(request, Previews::place);
        } catch (MashupException e) {
            return new Placement(
                    List.of(),
                    List.of(),
                    List.of("Where the steps run is not known while the query fails: " + e.summary()));
        }
    }

    private static Placement place(Subject subject) {
        FoldReport report =
                subject.engine().explain(() -> Sample.asTable(subject.value().get()), subject.request());
        List<String> notes = new ArrayList<>(report.notes());
        if (!subject.unstored().isEmpty()) {
            notes.add("More may fold once " + String.join(", ", subject.unstored()) + " is saved and refreshed.");
        }
        return new Placement(
                report.steps().stream()
                        .map(step -> new PlacedStep(step.name(), step.runsOn().label(), step.reason(), step.advice()))
                        .toList(),
                report.sql(),
                notes);
    }

    private <T> T evaluate(Request request, Function<Subject, T> use) {
        Workspace workspace = request.draft().workspace();
        Dataflow dataflow = request.draft().dataflowIn(workspace);
        Query query = Optional.ofNullable(dataflow.queries().get(request.query()))
                .orElseThrow(() -> ErrorCode.NOT_FOUND.because("The draft has no query '" + request.query() + "'."));
        Expr expression = upTo(query, request.step());
        Entity entity = workspace.entity(dataflow, query);

        Cancellation cancellation = new Cancellation();
        return limited(request.draft().hosted(), request.asker(), cancellation, () -> {
            try (RunScratch scratch = session.scratch();
                    ComputeEngine own = request.draft().hosted().engine(engine);
                    Evaluator evaluator = evaluator(request.draft(), workspace, own, scratch)) {
                List<String> unstored = standIn(request.draft(), workspace, entity, evaluator, cancellation);
                WriteRequest asWritten = new WriteRequest(
                        evaluator.scratchFile(),
                        dataflow.computeMode() != ComputeMode.OFF,
                        query.settings().columnHints(),
                        false,
                        evaluator.queries(entity).context(),
                        rows -> {});
                Supplier<Value> value = () -> query.parameter() != null
                        ? query.parameter()
                        : evaluator.queries(entity).evaluate(expression);
                return evaluator.run(
                        entity, cancellation, () -> use.apply(new Subject(value, own, asWritten, unstored)));
            }
        });
    }

    /** Writes the M that reads a file, within the limits of a preview. */
    public Scaffold scaffold(HostedWorkspace hosted, Scaffold.Request request, String asker) {
        Cancellation cancellation = new Cancellation();
        return limited(hosted, asker, cancellation, () -> Scaffold.of(request, cancellation));
    }

    private <T> T limited(HostedWorkspace hosted, String asker, Cancellation cancellation, Supplier<T> work) {
        Optional.ofNullable(running.put(asker, cancellation))
                .ifPresent(earlier -> earlier.cancel(Fault.Reason.CANCELLED, "A newer preview took this one's place."));
        TimeLimit limit = new TimeLimit(cancellation, limits.previewTime(), "The preview", "previewTime");
        try (limit) {
            return Memory.onBehalfOf(new Memory.Owner(hosted.key(), true), work);
        } finally {
            running.remove(asker, cancellation);
        }
    }

    private static Expr upTo(Query query, @Nullable String step) {
        Expr whole = query.member().value();
        if (step == null) {
            return whole;
        }
        if (whole instanceof Expr.Let let
                && let.variables().stream().anyMatch(variable -> variable.name().equals(step))) {
            return new Expr.Let(
                    let.site(), let.variables(), new Expr.Identifier(let.body().site(), step, false));
        }
        throw ErrorCode.NOT_FOUND.because("The query '" + query.name() + "' has no step '" + step + "'.");
    }

    private Evaluator evaluator(Draft draft, Workspace workspace, ComputeEngine own, RunScratch scratch) {
        Home home = session.home();
        String key = draft.hosted().key();
        RefreshRequest request = new RefreshRequest(workspace.folder().path(), RunOptions.USUAL);
        Manifest base = draft.hosted().store().current();
        RefreshPlan plan = RefreshPlan.of(workspace, base, request, new Progress() {});
        Preparation prepared = new Preparation(
                home,
                key,
                workspace,
                draft.hosted().store(),
                base,
                plan,
                new OtherWorkspaces(home, key),
                home.clock().instant(),
                null);
        return new Evaluator(prepared, request, own, scratch, home.clock());
    }

    /** Evaluates from the draft, not from stored rows, each input in the same dataflow that is changed or has no rows yet. */
    private static List<String> standIn(
            Draft draft, Workspace workspace, Entity reader, Evaluator evaluator, Cancellation cancellation) {
        Set<EntityName> inputs = new HashSet<>();
        collectInputs(workspace, reader, inputs);
        List<String> replaced = new ArrayList<>();
        for (Entity input : workspace.entities()) {
            boolean stale = inputs.contains(input.name())
                    && (!draft.leavesAlone(input)
                            || evaluator.data().published(input.name()).isEmpty()
                            || input.reads().stream().anyMatch(evaluator.data()::isHelper));
            if (stale) {
                Value value = evaluator.run(
                        input, cancellation, () -> evaluator.queries(input).evaluate(input.query()));
                evaluator.data().putHelper(input.name(), value);
                if (value instanceof TableValue && input.source() == null) {
                    replaced.add(input.query().name());
                }
            }
        }
        return replaced;
    }

    private static void collectInputs(Workspace workspace, Entity reader, Set<EntityName> inputs) {
        if (!reader.problems().isEmpty()) {
            throw new Fault(Fault.Reason.DEFINITION, reader.problems().get(0));
        }
        for (EntityName name : reader.reads()) {
            if (name.dataflow().equals(reader.dataflow().name()) && inputs.add(name)) {
                collectInputs(workspace, workspace.entity(name), inputs);
            }
        }
    }
}
