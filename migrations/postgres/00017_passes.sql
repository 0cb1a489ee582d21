-- +goose Up
CREATE TABLE passes (
    user_id    TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    number     BIGINT NOT NULL UNIQUE,
    code_hash  TEXT COLLATE "C" NOT NULL UNIQUE,
    name       TEXT,
    role_names TEXT NOT NULL, -- separated by spaces
    created_at BIGINT NOT NULL,
    expires_at BIGINT
);

-- One row for each call of passesCreate, by which a repeat is recognised.
CREATE TABLE pass_batches (
    id              TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    created_by      TEXT COLLATE "C" NOT NULL,
    idempotency_key TEXT COLLATE "C" NOT NULL,
    input_digest    TEXT NOT NULL,
    created_at      BIGINT NOT NULL,
    UNIQUE (created_by, idempotency_key)
);

-- The passes whose tokens are refused. Like a ban, a row takes its number from installation.ban_changes.
CREATE TABLE ended_passes (
    code_hash TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    number    BIGINT NOT NULL
);
CREATE INDEX ended_passes_by_number ON ended_passes (number);
