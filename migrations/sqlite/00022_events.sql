-- +goose Up
CREATE TABLE events (
    id            INTEGER PRIMARY KEY,
    type          TEXT NOT NULL,
    at            INTEGER NOT NULL,
    article_id    TEXT,
    poll_id       TEXT,
    coupon_id     TEXT,
    claim_id      INTEGER,
    redemption_id INTEGER,
    change_minor  INTEGER
);

ALTER TABLE installation ADD COLUMN last_dropped_event INTEGER NOT NULL DEFAULT 0;

-- An article is unannounced from its posting until it first leaves the review.
ALTER TABLE articles ADD COLUMN unannounced BOOLEAN NOT NULL DEFAULT false;

-- What a poll's events have said so far: 0 for not open yet, 1 for open, 2 for closed, 3 for finalized.
ALTER TABLE polls ADD COLUMN announced INTEGER NOT NULL DEFAULT 0;
UPDATE polls SET announced = CASE WHEN draft OR (opens_at > unixepoch('subsec') * 1000 AND NOT settled) THEN 0
    WHEN finalized_at IS NOT NULL THEN 3 WHEN settled THEN 2 ELSE 1 END;
CREATE INDEX polls_to_announce ON polls (opens_at) WHERE announced = 0 AND NOT draft;

-- It has no row until a server first starts with a webhook.
CREATE TABLE webhook (
    id              TEXT PRIMARY KEY CHECK (id = 'webhook'),
    last_taken      INTEGER NOT NULL, -- each event up to this one has been delivered, passed over, or put in webhook_deliveries
    last_failure    TEXT,
    last_failure_at INTEGER
);

CREATE TABLE webhook_deliveries (
    event_id   INTEGER PRIMARY KEY,
    failures   INTEGER NOT NULL,
    give_up_at INTEGER NOT NULL,
    due_at     INTEGER -- null once it is given up
);
CREATE INDEX webhook_deliveries_due ON webhook_deliveries (due_at);
