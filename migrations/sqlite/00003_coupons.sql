-- Money is in the currency's smallest unit. A coupon keeps its own number of decimals, so that its
-- amounts keep their meaning if the currency's standard changes.

-- +goose Up
CREATE TABLE coupons (
    id                TEXT PRIMARY KEY,
    number            INTEGER NOT NULL UNIQUE,
    created_by        TEXT NOT NULL,
    idempotency_key   TEXT,
    input_digest      TEXT NOT NULL,
    code              TEXT NOT NULL UNIQUE,
    name              TEXT NOT NULL,
    currency          TEXT NOT NULL,
    decimals          INTEGER NOT NULL,
    amount_off_minor  INTEGER CHECK (amount_off_minor > 0),
    millionths_off    INTEGER CHECK (millionths_off > 0 AND millionths_off <= 1000000),
    cap_minor         INTEGER CHECK (cap_minor > 0),
    minimum_minor     INTEGER CHECK (minimum_minor >= 0),
    starts_at         INTEGER NOT NULL,
    ends_at           INTEGER NOT NULL,
    paused            BOOLEAN NOT NULL,
    listed            BOOLEAN NOT NULL,
    claims_per_user   INTEGER NOT NULL CHECK (claims_per_user >= 1),
    allow_self_redeem BOOLEAN NOT NULL,
    requires_poll_id  TEXT REFERENCES polls (id),
    total_count       INTEGER NOT NULL,
    claimed_count     INTEGER NOT NULL,
    used_count        INTEGER NOT NULL,
    CHECK ((amount_off_minor IS NULL) <> (millionths_off IS NULL)),
    CHECK (starts_at < ends_at),
    CHECK (0 <= used_count AND used_count <= claimed_count AND claimed_count <= total_count),
    UNIQUE (created_by, idempotency_key)
);
CREATE INDEX coupons_listed ON coupons (number) WHERE listed;
CREATE INDEX coupons_by_poll ON coupons (requires_poll_id, number) WHERE listed;

-- Like votes, claims have no foreign key: their transaction updates their coupon.
CREATE TABLE claims (
    id              INTEGER PRIMARY KEY,
    coupon_id       TEXT NOT NULL,
    user_id         TEXT NOT NULL,
    slot            INTEGER NOT NULL, -- 0 where a user may claim one, else 1, 2, ...
    idempotency_key TEXT NOT NULL, -- empty for none
    guest_id        TEXT, -- on the first claim that a guest's ballot unlocked
    claimed_at      INTEGER NOT NULL
);
CREATE UNIQUE INDEX claims_once ON claims (user_id, coupon_id, slot);
CREATE UNIQUE INDEX claims_key_once ON claims (user_id, coupon_id, idempotency_key) WHERE slot > 0;
CREATE UNIQUE INDEX claims_guest_once ON claims (coupon_id, guest_id) WHERE guest_id IS NOT NULL;
CREATE INDEX claims_by_coupon ON claims (coupon_id, id);

CREATE TABLE redemptions (
    id             INTEGER PRIMARY KEY,
    claim_id       INTEGER NOT NULL REFERENCES claims (id),
    coupon_id      TEXT NOT NULL REFERENCES coupons (id),
    user_id        TEXT NOT NULL,
    order_id       TEXT NOT NULL,
    subtotal_minor INTEGER NOT NULL,
    discount_minor INTEGER NOT NULL,
    redeemed_at    INTEGER NOT NULL,
    refunded_at    INTEGER,
    CHECK (0 <= discount_minor AND discount_minor <= subtotal_minor),
    UNIQUE (claim_id, order_id)
);
CREATE UNIQUE INDEX redemptions_claim_once ON redemptions (claim_id) WHERE refunded_at IS NULL;
CREATE UNIQUE INDEX redemptions_order_once ON redemptions (user_id, order_id) WHERE refunded_at IS NULL;
CREATE INDEX redemptions_by_coupon ON redemptions (coupon_id, id);
CREATE INDEX redemptions_by_order ON redemptions (order_id);

-- Refunds that overtook their redeem, which must then be refused.
CREATE TABLE early_refunds (
    claim_id    INTEGER NOT NULL REFERENCES claims (id),
    order_id    TEXT NOT NULL,
    refunded_at INTEGER NOT NULL,
    PRIMARY KEY (claim_id, order_id)
);
