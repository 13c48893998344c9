package io.millrace.spark;

import java.time.Duration;
import org.apache.spark.connect.proto.ExecutePlanResponse;
import org.apache.spark.connect.proto.ExecutePlanResponse.ExecutionProgress;
import org.sparkproject.io.grpc.CallOptions;
import org.sparkproject.io.grpc.Channel;
import org.sparkproject.io.grpc.ClientCall;
import org.sparkproject.io.grpc.ClientInterceptor;
import org.sparkproject.io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import org.sparkproject.io.grpc.ForwardingClientCallListener.SimpleForwardingClientCallListener;
import org.sparkproject.io.grpc.Metadata;
import org.sparkproject.io.grpc.MethodDescriptor;

/** Spark waits for ever for a worker. Its progress reports, which its client does not pass on, show that it is waiting. */
final class TaskWatch implements ClientInterceptor {
    private boolean waiting;
    private long since;
    private long tasksDone;

    /** For how long the statement at hand has had tasks, and run none. */
    synchronized Duration waited() {
        return waiting ? Duration.ofNanos(System.nanoTime() - since) : Duration.ZERO;
    }

    private synchronized void note(ExecutePlanResponse response) {
        if (!response.hasExecutionProgress()) {
            waiting &= !response.hasResultComplete();
            return;
        }
        ExecutionProgress progress = response.getExecutionProgress();
        long done = progress.getStagesList().stream()
                .mapToLong(ExecutionProgress.StageInfo::getNumCompletedTasks)
                .sum();
        if (!waiting || done != tasksDone) {
            since = System.nanoTime();
        }
        tasksDone = done;
        waiting = progress.getNumInflightTasks() <= 0
                && progress.getStagesList().stream()
                        // Spark counts a task that was lost with its worker as completed.
                        .anyMatch(stage -> !stage.getDone() || stage.getNumCompletedTasks() < stage.getNumTasks());
    }

    @Override
    public <Q, A> ClientCall<Q, A> interceptCall(MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
        return new SimpleForwardingClientCall<>(next.newCall(method, options)) {
            @Override
            public void start(Listener<A> listener, Metadata headers) {
                super.start(noting(listener), headers);
            }
        };
    }

    private <A> ClientCall.Listener<A> noting(ClientCall.Listener<A> listener) {
        return new SimpleForwardingClientCallListener<>(listener) {
            @Override
            public void onMessage(A message) {
                if (message instanceof ExecutePlanResponse response) {
                    note(response);
                }
                super.onMessage(message);
            }
        };
    }
}
