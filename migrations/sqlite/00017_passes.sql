-- +goose Up
CREATE TABLE passes (
    user_id    TEXT NOT NULL PRIMARY KEY,
    number     INTEGER NOT NULL UNIQUE,
    code_hash  TEXT NOT NULL UNIQUE,
    name       TEXT,
    role_names TEXT NOT NULL, -- separated by spaces
    created_at INTEGER NOT NULL,
    expires_at INTEGER
);

-- One row for each call of passesCreate, by which a repeat is recognised.
CREATE TABLE pass_batches (
    id              TEXT NOT NULL PRIMARY KEY,
    created_by      TEXT NOT NULL,
    idempotency_key TEXT NOT NULL,
    input_digest    TEXT NOT NULL,
    created_at      INTEGER NOT NULL,
    UNIQUE (created_by, idempotency_key)
);

-- The passes whose tokens are refused. Like a ban, a row takes its number from installation.ban_changes.
CREATE TABLE ended_passes (
    code_hash TEXT NOT NULL PRIMARY KEY,
    number    INTEGER NOT NULL
);
CREATE INDEX ended_passes_by_number ON ended_passes (number);
