package io.millrace.server.queue;

import io.millrace.history.Run;

/** Is told of each run that ends on this server and is not tried again. It cannot change how the run ended. */
public interface RunListener {
    void ended(QueuedRun order, Run run);
}
