package io.millrace.server.schedule;

import io.millrace.history.HistoryException;
import io.millrace.orchestrator.home.Session;
import io.millrace.orchestrator.plan.ScheduleSlots;
import io.millrace.orchestrator.support.Failures;
import io.millrace.server.cluster.Nodes;
import io.millrace.server.cluster.StoredJson;
import io.millrace.server.queue.QueuedRun;
import io.millrace.server.queue.RunQueue;
import io.millrace.server.registry.HostedWorkspace;
import io.millrace.server.registry.WorkspaceRegistry;
import io.millrace.workspaces.format.DataflowFile;
import io.millrace.workspaces.settings.Schedule;
import io.millrace.workspaces.settings.Triggers;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobDataMap;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.JobKey;
import org.quartz.ObjectAlreadyExistsException;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;
import org.quartz.TriggerKey;
import org.quartz.impl.matchers.GroupMatcher;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps Quartz in step with the schedules in the files. A dataflow's job has one trigger, for its next slot. That trigger
 * repeats until the slot's run is in the queue, and only then gives way to the next. So no crash or failure loses a slot,
 * and however many pass while no server is up, one run follows.
 */
public final class Schedules implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Schedules.class);
    private static final int RETRY_SECONDS = 5;
    private static final Duration WHILE_UNREADABLE = Duration.ofMinutes(1);
    private static final String WORKSPACE = "workspace";
    private static final String DATAFLOW = "dataflow";
    private static final String SLOT = "slot";
    private static final String SCHEDULE = "schedule";

    private final Scheduler scheduler;
    private final WorkspaceRegistry registry;
    private final RunQueue queue;
    private final Clock clock;
    private final Map<String, HostedWorkspace> synced = new ConcurrentHashMap<>();
    private final Set<JobKey> failing = ConcurrentHashMap.newKeySet();

    public Schedules(Session session, Nodes nodes, WorkspaceRegistry registry, RunQueue queue, Duration lease) {
        this.registry = registry;
        this.queue = queue;
        this.clock = session.home().clock();
        try {
            this.scheduler = QuartzSetup.scheduler(session, nodes.self(), lease);
            scheduler.setJobFactory((bundle, unused) -> this::fire);
            scheduler.start();
        } catch (SchedulerException e) {
            throw failure(e);
        }
    }

    private static HistoryException failure(SchedulerException cause) {
        return new HistoryException(
                "The schedules could not be read or written: " + Failures.rootMessage(cause), cause);
    }

    /** Syncs every workspace, changed or not, and replaces any trigger that was lost. */
    public void syncAll() {
        registry.all().forEach(hosted -> sync(hosted, true));
    }

    public void syncChanged() {
        registry.all().stream()
                .filter(hosted -> synced.get(hosted.key()) != hosted)
                .forEach(this::sync);
    }

    public void sync(HostedWorkspace hosted) {
        sync(hosted, false);
    }

    private synchronized void sync(HostedWorkspace seen, boolean thorough) {
        // An edit may have been confirmed since the caller looked, and must not be undone.
        HostedWorkspace hosted = registry.byKey(seen.key()).orElse(seen);
        try {
            syncJobs(hosted, thorough);
            synced.put(hosted.key(), hosted);
        } catch (SchedulerException e) {
            throw failure(e);
        }
    }

    private void syncJobs(HostedWorkspace hosted, boolean thorough) throws SchedulerException {
        String group = shortened(hosted.key());
        Set<JobKey> unwanted = new HashSet<>(scheduler.getJobKeys(GroupMatcher.jobGroupEquals(group)));
        for (DataflowFile file : hosted.folder().files()) {
            JobKey key = new JobKey(shortened(file.name()), group);
            Optional<Schedule> schedule = scheduleOf(hosted, file);
            if (schedule.isEmpty()) {
                unwanted.remove(key);
            } else if (schedule.get().enabled()
                    && (schedule.get().cron() != null || !schedule.get().times().isEmpty())) {
                ensure(key, hosted, file, schedule.get(), unwanted.remove(key), thorough);
            }
        }
        // A dataflow whose file is broken keeps its job, so that its runs fail where people see it.
        for (JobKey key : unwanted) {
            JobDetail job = scheduler.getJobDetail(key);
            if (job != null
                    && (hosted.folder().problems().isEmpty()
                            || hosted.folder()
                                    .file(job.getJobDataMap().getString(DATAFLOW))
                                    .isPresent())) {
                scheduler.deleteJob(key);
            }
        }
    }

    /** Quartz's names must be short. */
    private static String shortened(String name) {
        return UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8)).toString();
    }

    /** Empty if it cannot be read. */
    private static Optional<Schedule> scheduleOf(HostedWorkspace hosted, DataflowFile file) {
        return hosted.triggers(file)
                .map(Triggers::schedule)
                .filter(schedule -> ScheduleSlots.objection(schedule).isEmpty());
    }

    private static String stored(Schedule schedule) {
        return StoredJson.toJson(new Schedule(
                schedule.enabled(), schedule.days(), schedule.times(), schedule.cron(), schedule.zone(), false, ""));
    }

    private void ensure(
            JobKey key, HostedWorkspace hosted, DataflowFile file, Schedule schedule, boolean exists, boolean thorough)
            throws SchedulerException {
        JobDetail known = exists ? scheduler.getJobDetail(key) : null;
        if (known == null || !stored(schedule).equals(known.getJobDataMap().getString(SCHEDULE))) {
            if (known != null) {
                scheduler.deleteJob(key);
            }
        } else if (!thorough || !scheduler.getTriggersOfJob(key).isEmpty()) {
            return;
        }
        // Quartz stores the class of a job by name. With its own interface there, our classes are free to move.
        scheduler.scheduleJob(
                JobBuilder.newJob(Job.class)
                        .withIdentity(key)
                        .storeDurably()
                        .usingJobData(WORKSPACE, hosted.key())
                        .usingJobData(DATAFLOW, file.name())
                        .usingJobData(SCHEDULE, stored(schedule))
                        .build(),
                ScheduleSlots.next(schedule, clock.instant())
                        .map(slot -> Set.of(trigger(key, slot, slot)))
                        .orElse(Set.of()),
                true);
    }

    /** A trigger is named after its slot, so two servers that add the same slot make only one trigger. */
    private static Trigger trigger(JobKey job, Instant slot, Instant start) {
        return TriggerBuilder.newTrigger()
                .withIdentity(job.getName() + "@" + slot.getEpochSecond(), job.getGroup())
                .forJob(job)
                .usingJobData(SLOT, slot.toString())
                .startAt(Date.from(start))
                .withSchedule(SimpleScheduleBuilder.repeatSecondlyForever(RETRY_SECONDS)
                        .withMisfireHandlingInstructionNowWithExistingCount())
                .build();
    }

    private void fire(JobExecutionContext context) {
        JobKey job = context.getJobDetail().getKey();
        JobDataMap data = context.getMergedJobDataMap();
        try {
            replace(context.getTrigger().getKey(), queueSlot(job, data));
            failing.remove(job);
        } catch (SchedulerException | RuntimeException e) {
            if (failing.add(job)) {
                LOG.error(
                        "The scheduled run of {}/{} could not be queued, and will be tried again. {}",
                        data.getString(WORKSPACE),
                        data.getString(DATAFLOW),
                        Failures.rootMessage(e));
            }
        }
    }

    /** Gives the trigger that follows, unless the schedule has no more slots. */
    private Optional<Trigger> queueSlot(JobKey job, JobDataMap data) {
        Instant slot = Instant.parse(data.getString(SLOT));
        Instant now = clock.instant();
        String dataflow = data.getString(DATAFLOW);
        HostedWorkspace hosted = registry.byKey(data.getString(WORKSPACE)).orElse(null);
        if (hosted == null) {
            return Optional.of(trigger(job, slot, now.plus(WHILE_UNREADABLE)));
        }
        if (stillWanted(hosted, dataflow, data.getString(SCHEDULE))) {
            queue.submit(
                    QueuedRun.scheduled(hosted, dataflow, slot, clock),
                    other -> !other.started()
                            && !other.cancelled()
                            && other.order().trigger().equals(QueuedRun.SCHEDULED)
                            && other.order().isFor(dataflow));
        }
        return ScheduleSlots.next(
                        StoredJson.fromJson(data.getString(SCHEDULE), Schedule.class),
                        Collections.max(List.of(slot, now)))
                .map(next -> trigger(job, next, next));
    }

    /** Does nothing if the fired trigger is gone, because its schedule has changed or it fired twice. */
    private void replace(TriggerKey fired, Optional<Trigger> next) throws SchedulerException {
        try {
            if (next.isPresent()) {
                scheduler.rescheduleJob(fired, next.get());
                return;
            }
        } catch (ObjectAlreadyExistsException armed) {
            // Another server got there first.
        }
        scheduler.unscheduleJob(fired);
    }

    /** Whether the files still have the schedule that fired. They may have changed since the last sync. */
    private static boolean stillWanted(HostedWorkspace hosted, String dataflow, String fired) {
        return hosted.folder()
                .file(dataflow)
                .map(file -> scheduleOf(hosted, file)
                        .map(Schedules::stored)
                        .orElse(fired)
                        .equals(fired))
                .orElse(!hosted.folder().problems().isEmpty());
    }

    /** Removes the jobs of a workspace that has been deleted. */
    public synchronized void forget(String workspace) {
        String group = shortened(workspace);
        try {
            scheduler.deleteJobs(List.copyOf(scheduler.getJobKeys(GroupMatcher.jobGroupEquals(group))));
            synced.remove(workspace);
        } catch (SchedulerException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() {
        try {
            scheduler.shutdown(true);
        } catch (SchedulerException e) {
            throw failure(e);
        }
    }
}
