-- +goose Up
CREATE TABLE rolls (
    id              TEXT COLLATE "C" PRIMARY KEY,
    number          BIGINT NOT NULL UNIQUE,
    created_by      TEXT COLLATE "C" NOT NULL,
    idempotency_key TEXT COLLATE "C",
    input_digest    TEXT NOT NULL,
    name            TEXT NOT NULL,
    version_id      TEXT UNIQUE, -- null once it is removed
    member_count    INTEGER NOT NULL,
    total_weight    BIGINT NOT NULL, -- in ten-thousandths
    removed_at      BIGINT,
    UNIQUE (created_by, idempotency_key)
);

-- A version never changes. rolls.version_id and polls.voter_list_id name one, and it is deleted when nothing does.
CREATE TABLE roll_versions (
    id      TEXT PRIMARY KEY,
    roll_id TEXT COLLATE "C", -- null for a poll's own list of voters
    members TEXT NOT NULL -- a JSON list of {n, userId, name, weight, proxyId}
);

INSERT INTO roll_versions (id, members) SELECT list_id, (
    SELECT COALESCE(json_agg(json_build_object('n', n, 'userId', id, 'weight', 10000) ORDER BY n)::text, '[]')
    FROM json_array_elements_text(voter_ids::json) WITH ORDINALITY AS listed (id, n)) FROM voter_lists;
DROP TABLE voter_lists;

CREATE INDEX polls_by_version ON polls (voter_list_id) WHERE voter_list_id IS NOT NULL;
CREATE INDEX polls_unclosed_by_roll ON polls (roll_id) WHERE roll_id IS NOT NULL AND NOT settled;
CREATE INDEX votes_by_proxy ON votes (cast_by) WHERE cast_by IS NOT NULL;
