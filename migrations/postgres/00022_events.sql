-- +goose Up
CREATE TABLE events (
    id            BIGINT PRIMARY KEY,
    type          TEXT NOT NULL,
    at            BIGINT NOT NULL,
    article_id    TEXT COLLATE "C",
    poll_id       TEXT COLLATE "C",
    coupon_id     TEXT COLLATE "C",
    claim_id      BIGINT,
    redemption_id BIGINT,
    change_minor  BIGINT
);

-- A sequence alone is not in the order of commits, and a reader would skip for good an id that commits after a higher one.
-- So a transaction keeps a lock from its first event until its commit.
CREATE SEQUENCE events_id_seq OWNED BY events.id;
-- +goose StatementBegin
CREATE FUNCTION next_event_id() RETURNS BIGINT LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(hashtextextended('ovation events', 0));
    RETURN nextval('events_id_seq');
END $$;
-- +goose StatementEnd
ALTER TABLE events ALTER COLUMN id SET DEFAULT next_event_id();

ALTER TABLE installation ADD COLUMN last_dropped_event BIGINT NOT NULL DEFAULT 0;

-- An article is unannounced from its posting until it first leaves the review.
ALTER TABLE articles ADD COLUMN unannounced BOOLEAN NOT NULL DEFAULT false;

-- What a poll's events have said so far: 0 for not open yet, 1 for open, 2 for closed, 3 for finalized.
ALTER TABLE polls ADD COLUMN announced INTEGER NOT NULL DEFAULT 0;
UPDATE polls SET announced = CASE WHEN draft OR (opens_at > extract(epoch FROM now()) * 1000 AND NOT settled) THEN 0
    WHEN finalized_at IS NOT NULL THEN 3 WHEN settled THEN 2 ELSE 1 END;
CREATE INDEX polls_to_announce ON polls (opens_at) WHERE announced = 0 AND NOT draft;

-- It has no row until a server first starts with a webhook.
CREATE TABLE webhook (
    id              TEXT PRIMARY KEY CHECK (id = 'webhook'),
    last_taken      BIGINT NOT NULL, -- each event up to this one has been delivered, passed over, or put in webhook_deliveries
    last_failure    TEXT,
    last_failure_at BIGINT
);

CREATE TABLE webhook_deliveries (
    event_id   BIGINT PRIMARY KEY,
    failures   INTEGER NOT NULL,
    give_up_at BIGINT NOT NULL,
    due_at     BIGINT -- null once it is given up
);
CREATE INDEX webhook_deliveries_due ON webhook_deliveries (due_at);
