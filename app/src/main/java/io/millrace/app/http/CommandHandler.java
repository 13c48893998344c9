package io.millrace.app.http;

import io.millrace.mashup.value.Cancellation;
import io.millrace.orchestrator.Commands;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Runs a command that another process has sent, and streams what it prints. */
public interface CommandHandler {
    void answer(InputStream request, OutputStream response, Commands commands, Cancellation cancellation)
            throws IOException;
}
