-- +goose Up
-- Whoever has a counted ballot is among the eligible, also after being struck off the list.
UPDATE polls SET eligible_count = eligible_count + voter_count - (
        SELECT COUNT(*) FROM voter_lists, json_array_elements_text(voter_ids::json) AS listed (value) WHERE poll_id = polls.id AND EXISTS (
            SELECT 1 FROM votes WHERE voter_id = listed.value AND target_id = polls.id AND NOT guest AND status = 'COUNTED'))
    WHERE voter_list_id IS NOT NULL AND voter_count > 0;

-- It rises with each step of a void or a restore.
ALTER TABLE polls ADD COLUMN void_revision BIGINT NOT NULL DEFAULT 0;
UPDATE polls SET void_revision = 1 WHERE voided_count > 0;

-- The reasons so far were written for moderators, so a poster reads only their own.
ALTER TABLE articles ADD COLUMN removal_reason_shown BOOLEAN NOT NULL DEFAULT false;
UPDATE articles SET removal_reason_shown = true WHERE removed_at IS NOT NULL AND removed_by = 'POSTER' AND removal_reason IS NOT NULL;
CREATE INDEX articles_by_removal ON articles (removed_at, id) WHERE removed_at IS NOT NULL;
CREATE INDEX articles_poster_by_removal ON articles (poster, removed_at, id) WHERE removed_at IS NOT NULL;

ALTER TABLE articles ADD COLUMN edited_at BIGINT; -- of its title or its groups

-- The slot that a replaced ballot gave up, by which a void finds the ballot that has it now. Null stands for 0.
ALTER TABLE votes ADD COLUMN withdrawn_slot INTEGER;
WITH RECURSIVE replaced (target_id, id, slot) AS (
    SELECT target_id, replaces, slot FROM votes WHERE replaces IS NOT NULL AND slot > 0
    UNION ALL SELECT votes.target_id, votes.replaces, replaced.slot FROM replaced
        JOIN votes ON votes.target_id = replaced.target_id AND votes.id = replaced.id WHERE votes.replaces IS NOT NULL)
UPDATE votes SET withdrawn_slot = replaced.slot FROM replaced WHERE votes.target_id = replaced.target_id AND votes.id = replaced.id;
