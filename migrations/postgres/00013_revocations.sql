-- Revoked tokens, and what admins have undone.

-- +goose Up
-- Like a ban, a row takes its number from installation.ban_changes.
CREATE TABLE revocations (
    user_id    TEXT COLLATE "C" PRIMARY KEY,
    number     BIGINT NOT NULL UNIQUE,
    revoked_at BIGINT NOT NULL
);

-- In a lifted ban, by_admin now says who lifted it.
UPDATE bans SET by_admin = true WHERE ends_at = 0 AND NOT (SELECT by_moderator FROM audit_entries
    WHERE target_id = bans.user_id AND action = 'userUnban' ORDER BY id DESC LIMIT 1);

-- Set by an erasure, until the embedded database's file has been rewritten. It means nothing in PostgreSQL.
ALTER TABLE installation ADD COLUMN needs_vacuum BOOLEAN NOT NULL DEFAULT false;
UPDATE installation SET needs_vacuum = EXISTS (SELECT 1 FROM erased_users);

-- True while a vote stands as an admin restored it, so that no moderator voids it again.
ALTER TABLE votes ADD COLUMN restored_by_admin BOOLEAN;
