-- +goose Up
ALTER TABLE shows ADD COLUMN board_id TEXT COLLATE "C";
ALTER TABLE shows ADD COLUMN question_id TEXT COLLATE "C";
ALTER TABLE shows ADD COLUMN presented_poll_ids TEXT NOT NULL DEFAULT '[]'; -- a JSON list
ALTER TABLE shows ADD COLUMN ended BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE shows SET presented_poll_ids = '["' || current_poll_id || '"]' WHERE current_poll_id IS NOT NULL;

-- It has no row until an admin changes something.
CREATE TABLE site (
    id       TEXT PRIMARY KEY CHECK (id = 'site'),
    name     TEXT NOT NULL,
    logo_url TEXT,
    accent   TEXT
);
