package io.millrace.mashup.error;

/** The kinds of failure. A command's exit status and the API's answer follow from these. */
public enum ErrorCode {
    /** M, settings or a command's options are wrong. */
    INVALID_DEFINITION("InvalidDefinition"),
    /** The M is well formed, but it raised an error, or met data or a connector that it cannot use. */
    EVALUATION_FAILED("InvalidDefinition"),
    /** A reader's SQL was refused before it ran. */
    INVALID_QUERY("InvalidQuery"),
    QUERY_FAILED("QueryFailed"),
    /** What was asked for has not been refreshed yet. */
    NO_DATA("NoData"),
    /** The workspace may not reach a source, or the source refused its sign-in. */
    NOT_GRANTED("NotGranted"),
    /** The work took more time or memory than it may. */
    LIMIT_EXCEEDED("LimitExceeded"),
    UNAVAILABLE("Unavailable"),
    METADATA_UNAVAILABLE("Unavailable"),
    INVALID_REQUEST("InvalidRequest"),
    UNAUTHENTICATED("Unauthorized"),
    FORBIDDEN("Forbidden"),
    NOT_FOUND("PowerBIEntityNotFound"),
    CONFLICT("Conflict"),
    /** It would overwrite a change that the caller has not seen. */
    STALE("VersionMismatch"),
    UNVERSIONED("VersionRequired"),
    TOO_LARGE("LimitExceeded"),
    /** The same request may succeed shortly. */
    TOO_OFTEN("TooManyRequests"),
    STREAM_IS_RUNNING("StreamIsRunning"),
    WOULD_DISCARD_DATA("WouldDiscardData"),
    ALREADY_REFRESHING("CdsaModelIsAlreadyRefreshing"),
    WORKSPACE_EXISTS("PowerBIEntityAlreadyExists"),
    DATAFLOW_EXISTS("DuplicatePackageFoundError"),
    NO_DATAFLOW_TO_OVERWRITE("DuplicatePackageNotFoundError");

    private final String word;

    ErrorCode(String word) {
        this.word = word;
    }

    /** The code in the API's answer. It is Power BI's where Power BI has one. */
    public String word() {
        return word;
    }

    public Refusal because(String message) {
        return new Refusal(this, message, null);
    }
}
