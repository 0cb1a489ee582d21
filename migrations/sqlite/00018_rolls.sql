-- +goose Up
CREATE TABLE rolls (
    id              TEXT PRIMARY KEY,
    number          INTEGER NOT NULL UNIQUE,
    created_by      TEXT NOT NULL,
    idempotency_key TEXT,
    input_digest    TEXT NOT NULL,
    name            TEXT NOT NULL,
    version_id      TEXT UNIQUE, -- null once it is removed
    member_count    INTEGER NOT NULL,
    total_weight    INTEGER NOT NULL, -- in ten-thousandths
    removed_at      INTEGER,
    UNIQUE (created_by, idempotency_key)
);

-- A version never changes. rolls.version_id and polls.voter_list_id name one, and it is deleted when nothing does.
CREATE TABLE roll_versions (
    id      TEXT PRIMARY KEY,
    roll_id TEXT, -- null for a poll's own list of voters
    members TEXT NOT NULL -- a JSON list of {n, userId, name, weight, proxyId}
);

INSERT INTO roll_versions (id, members) SELECT list_id, (
    SELECT json_group_array(json_object('n', key + 1, 'userId', value, 'weight', 10000) ORDER BY key) FROM json_each(voter_ids)) FROM voter_lists;
DROP TABLE voter_lists;

CREATE INDEX polls_by_version ON polls (voter_list_id) WHERE voter_list_id IS NOT NULL;
CREATE INDEX polls_unclosed_by_roll ON polls (roll_id) WHERE roll_id IS NOT NULL AND NOT settled;
CREATE INDEX votes_by_proxy ON votes (cast_by) WHERE cast_by IS NOT NULL;
