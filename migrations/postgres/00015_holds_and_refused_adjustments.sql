-- +goose Up
-- The position of each entity's latest hold that has committed. An earlier hold that comes late finds it here, and changes nothing.
CREATE TABLE holds (
    partition_name TEXT COLLATE "C" NOT NULL,
    entity         TEXT COLLATE "C" NOT NULL,
    position       BIGINT NOT NULL,
    PRIMARY KEY (partition_name, entity)
);

-- A late copy of one of these must not undo an adjustment that has been made since.
CREATE TABLE coupon_refused_adjustments (
    redemption_id    BIGINT NOT NULL REFERENCES coupon_redemptions (id),
    idempotency_key  TEXT COLLATE "C" NOT NULL,
    adjustment_count INTEGER NOT NULL, -- the redemption's, when this was first refused
    PRIMARY KEY (redemption_id, idempotency_key)
);
CREATE INDEX redemptions_adjusted ON coupon_redemptions (id) WHERE adjustment_count > 0;
