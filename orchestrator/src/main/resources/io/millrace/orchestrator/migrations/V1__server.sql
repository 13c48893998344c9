-- Servers take turns by locking a row of this table in a transaction.
CREATE TABLE server_lock (name VARCHAR PRIMARY KEY);
INSERT INTO server_lock VALUES ('accounts'), ('files'), ('queue');

CREATE TABLE server_user (
    name VARCHAR PRIMARY KEY,
    password_hash VARCHAR,
    is_admin BOOLEAN NOT NULL
);

CREATE TABLE server_token (
    id VARCHAR PRIMARY KEY,
    digest VARCHAR NOT NULL UNIQUE,
    user_name VARCHAR NOT NULL REFERENCES server_user (name) ON DELETE CASCADE,
    label VARCHAR NOT NULL,
    is_session BOOLEAN NOT NULL,
    read_only BOOLEAN NOT NULL,
    created_on TIMESTAMP WITH TIME ZONE NOT NULL,
    expires_on TIMESTAMP WITH TIME ZONE
);

CREATE TABLE server_member (
    workspace VARCHAR NOT NULL,
    user_name VARCHAR NOT NULL REFERENCES server_user (name) ON DELETE CASCADE,
    role_name VARCHAR NOT NULL,
    PRIMARY KEY (workspace, user_name)
);

CREATE TABLE server_credential (
    workspace VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    field_names VARCHAR NOT NULL,
    sealed VARCHAR NOT NULL,
    PRIMARY KEY (workspace, source)
);

CREATE TABLE server_grant (workspace VARCHAR PRIMARY KEY, grants_json VARCHAR NOT NULL);

CREATE TABLE server_import (
    id VARCHAR PRIMARY KEY,
    workspace VARCHAR NOT NULL,
    dataflow_id VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    imported_on TIMESTAMP WITH TIME ZONE NOT NULL
);

CREATE TABLE server_node (id VARCHAR PRIMARY KEY, seen_on TIMESTAMP WITH TIME ZONE NOT NULL);

CREATE TABLE server_hold (name VARCHAR PRIMARY KEY, node VARCHAR NOT NULL);

CREATE TABLE server_queue (
    id VARCHAR ${key},
    serial ${serial},
    order_json VARCHAR NOT NULL,
    follow_ups_json VARCHAR NOT NULL,
    node VARCHAR,
    started BOOLEAN NOT NULL,
    cancelled BOOLEAN NOT NULL
);
