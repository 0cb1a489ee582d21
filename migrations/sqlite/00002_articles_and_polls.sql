-- +goose Up
CREATE TABLE articles (
    -- As INTEGER this would be the rowid, on which SQLite cannot seek to a cursor inside a tie.
    id             BIGINT NOT NULL PRIMARY KEY,
    title          TEXT NOT NULL,
    link           TEXT NOT NULL,
    link_digest    TEXT NOT NULL,
    poster         TEXT NOT NULL,
    poster_name    TEXT,
    group_names    TEXT NOT NULL, -- a JSON list; article_groups repeats it for filtering
    posted_at      INTEGER NOT NULL,
    voting_ends_at INTEGER NOT NULL,
    removed_at     INTEGER,
    votes          INTEGER NOT NULL CHECK (votes >= 0),
    hot_score      INTEGER NOT NULL GENERATED ALWAYS AS (posted_at / 1000 + votes * 432) STORED
);
CREATE INDEX articles_hot ON articles (hot_score, id) WHERE removed_at IS NULL;
CREATE INDEX articles_top ON articles (votes, id) WHERE removed_at IS NULL;
CREATE INDEX articles_new ON articles (posted_at, id) WHERE removed_at IS NULL;
CREATE INDEX articles_by_poster ON articles (poster);
CREATE INDEX articles_by_link ON articles (link_digest);

CREATE TABLE article_groups (
    name       TEXT NOT NULL,
    article_id INTEGER NOT NULL REFERENCES articles (id),
    PRIMARY KEY (name, article_id)
);
CREATE INDEX article_groups_by_article ON article_groups (article_id);

CREATE TABLE polls (
    id                 TEXT PRIMARY KEY,
    number             INTEGER NOT NULL UNIQUE,
    created_by         TEXT NOT NULL,
    idempotency_key    TEXT,
    input_digest       TEXT NOT NULL,
    question           TEXT NOT NULL,
    options            TEXT NOT NULL, -- a JSON list of {id, label, imageUrl}
    opens_at           INTEGER NOT NULL,
    closes_at          INTEGER,
    finalized_at       INTEGER,
    max_choices        INTEGER NOT NULL CHECK (max_choices >= 1),
    ballots_per_voter  INTEGER NOT NULL CHECK (ballots_per_voter >= 1),
    allow_guests       BOOLEAN NOT NULL,
    listed             BOOLEAN NOT NULL,
    results_visibility TEXT NOT NULL,
    option_votes       TEXT NOT NULL, -- a JSON list of counts, in the order of the options
    ballot_count       INTEGER NOT NULL,
    voter_count        INTEGER NOT NULL,
    CHECK (voter_count >= 0 AND voter_count <= ballot_count),
    UNIQUE (created_by, idempotency_key)
);
CREATE INDEX polls_listed ON polls (number) WHERE listed;

-- Votes on articles and ballots in polls. There is no foreign key, which would cost a lookup a row:
-- the transaction that inserts them also updates their target, and fails if there is none.
CREATE TABLE votes (
    target_id       TEXT NOT NULL,
    id              INTEGER NOT NULL,
    voter_id        TEXT NOT NULL,
    guest           BOOLEAN NOT NULL,
    -- 0 where a voter has one vote, else 1, 2, ... A withdrawn vote gives its slot up.
    slot            INTEGER,
    option_ids      TEXT NOT NULL, -- separated by spaces
    idempotency_key TEXT NOT NULL, -- empty for none
    address         BLOB CHECK (length(address) = 16),
    cast_at         INTEGER NOT NULL,
    status          TEXT NOT NULL CHECK (status IN ('COUNTED', 'WITHDRAWN', 'VOIDED')),
    void_reason     TEXT,
    CHECK ((slot IS NULL) = (status = 'WITHDRAWN')),
    PRIMARY KEY (target_id, id)
);
-- The voter comes first, so that no plan can answer a look-up of one voter by reading a whole target.
CREATE UNIQUE INDEX votes_once ON votes (voter_id, target_id, guest, slot);
CREATE UNIQUE INDEX votes_key_once ON votes (voter_id, target_id, guest, idempotency_key) WHERE slot > 0;
CREATE INDEX votes_with_address ON votes (cast_at) WHERE address IS NOT NULL;
