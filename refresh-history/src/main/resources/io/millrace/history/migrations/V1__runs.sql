CREATE TABLE refresh_run (
    id VARCHAR ${key},
    serial ${serial},
    workspace VARCHAR NOT NULL,
    started_by VARCHAR NOT NULL,
    requested_on TIMESTAMP WITH TIME ZONE NOT NULL,
    ended_on TIMESTAMP WITH TIME ZONE,
    status VARCHAR NOT NULL,
    error VARCHAR NOT NULL
);

CREATE TABLE refresh_outcome (
    run_id VARCHAR NOT NULL REFERENCES refresh_run (id) ON DELETE CASCADE,
    place INTEGER NOT NULL,
    dataflow VARCHAR NOT NULL,
    entity VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    partition_name VARCHAR NOT NULL,
    status VARCHAR NOT NULL,
    started_on TIMESTAMP WITH TIME ZONE,
    ended_on TIMESTAMP WITH TIME ZONE,
    duration_ms BIGINT,
    row_count BIGINT,
    byte_count BIGINT,
    peak_kb BIGINT,
    processor_ms BIGINT,
    wait_ms BIGINT,
    from_cache BOOLEAN NOT NULL,
    cached BOOLEAN NOT NULL,
    error VARCHAR NOT NULL,
    note VARCHAR NOT NULL,
    PRIMARY KEY (run_id, place)
);

CREATE TABLE refresh_step (
    run_id VARCHAR NOT NULL,
    place INTEGER NOT NULL,
    ordinal INTEGER NOT NULL,
    name VARCHAR NOT NULL,
    runs_on VARCHAR NOT NULL,
    reason VARCHAR NOT NULL,
    advice VARCHAR NOT NULL,
    row_count BIGINT,
    milliseconds BIGINT,
    PRIMARY KEY (run_id, place, ordinal),
    FOREIGN KEY (run_id, place) REFERENCES refresh_outcome (run_id, place) ON DELETE CASCADE
);

CREATE TABLE refresh_sql (
    run_id VARCHAR NOT NULL,
    place INTEGER NOT NULL,
    ordinal INTEGER NOT NULL,
    sql_text VARCHAR NOT NULL,
    PRIMARY KEY (run_id, place, ordinal),
    FOREIGN KEY (run_id, place) REFERENCES refresh_outcome (run_id, place) ON DELETE CASCADE
);
