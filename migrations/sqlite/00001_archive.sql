-- Times are Unix milliseconds.

-- +goose Up
CREATE TABLE installation (
    only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
    id       TEXT NOT NULL
);

CREATE TABLE checkpoints (
    partition_name TEXT PRIMARY KEY,
    generation     TEXT NOT NULL,
    position       INTEGER NOT NULL,
    entry_id       TEXT NOT NULL
);

CREATE TABLE recent_entries (
    partition_name TEXT NOT NULL,
    entry_id       TEXT NOT NULL,
    archived_at    INTEGER NOT NULL,
    PRIMARY KEY (partition_name, entry_id)
);

CREATE TABLE audit_entries (
    id        INTEGER PRIMARY KEY,
    at        INTEGER NOT NULL,
    actor_id  TEXT NOT NULL,
    action    TEXT NOT NULL,
    target_id TEXT NOT NULL,
    detail    TEXT NOT NULL
);
CREATE INDEX audit_entries_by_target ON audit_entries (target_id, id);
