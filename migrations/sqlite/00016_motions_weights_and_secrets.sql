-- +goose Up
ALTER TABLE polls ADD COLUMN kind TEXT NOT NULL DEFAULT 'CHOICE';
ALTER TABLE polls ADD COLUMN seats INTEGER NOT NULL DEFAULT 1;
ALTER TABLE polls ADD COLUMN majority TEXT; -- JSON: {numerator, denominator, orEqual}
ALTER TABLE polls ADD COLUMN majority_of TEXT NOT NULL DEFAULT 'FOR_AND_AGAINST';
ALTER TABLE polls ADD COLUMN quorum TEXT; -- like majority
ALTER TABLE polls ADD COLUMN min_voters INTEGER;
ALTER TABLE polls ADD COLUMN roll_id TEXT;
ALTER TABLE polls ADD COLUMN weighted BOOLEAN NOT NULL DEFAULT true;
ALTER TABLE polls ADD COLUMN secret BOOLEAN NOT NULL DEFAULT false;
ALTER TABLE polls ADD COLUMN ballots_digest TEXT;

-- Weights are in ten-thousandths. Only a weighted poll on a roll has them; in any other, each ballot counts as 1.
ALTER TABLE polls ADD COLUMN option_weights TEXT; -- a JSON list, like option_votes
ALTER TABLE polls ADD COLUMN ballot_weight INTEGER NOT NULL DEFAULT 0;
ALTER TABLE polls ADD COLUMN eligible_weight INTEGER NOT NULL DEFAULT 0;
ALTER TABLE votes ADD COLUMN weight INTEGER;

ALTER TABLE votes ADD COLUMN cast_by TEXT; -- the proxy
-- A secret ballot's receipt and its options' ids, separated by spaces. Its option_ids is one space. Closing the poll moves this to sealed_ballots.
ALTER TABLE votes ADD COLUMN secret TEXT;

-- All of a poll's ballots are in one value, since rows of their own would keep the order in which they were cast.
CREATE TABLE sealed_ballots (
    poll_id TEXT PRIMARY KEY REFERENCES polls (id) DEFERRABLE INITIALLY DEFERRED,
    ballots TEXT NOT NULL -- a line for each, in the form of votes.secret, sorted
);
