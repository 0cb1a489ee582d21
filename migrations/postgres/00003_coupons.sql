-- Money is in the currency's smallest unit. A coupon keeps its own number of decimals, so that its
-- amounts keep their meaning if the currency's standard changes.

-- +goose Up
CREATE TABLE coupons (
    id                TEXT COLLATE "C" PRIMARY KEY,
    number            BIGINT NOT NULL UNIQUE,
    created_by        TEXT COLLATE "C" NOT NULL,
    idempotency_key   TEXT COLLATE "C",
    input_digest      TEXT NOT NULL,
    code              TEXT COLLATE "C" NOT NULL UNIQUE,
    name              TEXT NOT NULL,
    currency          TEXT NOT NULL,
    decimals          INTEGER NOT NULL,
    amount_off_minor  BIGINT CHECK (amount_off_minor > 0),
    millionths_off    BIGINT CHECK (millionths_off > 0 AND millionths_off <= 1000000),
    cap_minor         BIGINT CHECK (cap_minor > 0),
    minimum_minor     BIGINT CHECK (minimum_minor >= 0),
    starts_at         BIGINT NOT NULL,
    ends_at           BIGINT NOT NULL,
    paused            BOOLEAN NOT NULL,
    listed            BOOLEAN NOT NULL,
    claims_per_user   INTEGER NOT NULL CHECK (claims_per_user >= 1),
    allow_self_redeem BOOLEAN NOT NULL,
    requires_poll_id  TEXT COLLATE "C" REFERENCES polls (id),
    total_count       BIGINT NOT NULL,
    claimed_count     BIGINT NOT NULL,
    used_count        BIGINT NOT NULL,
    CHECK ((amount_off_minor IS NULL) <> (millionths_off IS NULL)),
    CHECK (starts_at < ends_at),
    CHECK (0 <= used_count AND used_count <= claimed_count AND claimed_count <= total_count),
    UNIQUE (created_by, idempotency_key)
);
CREATE INDEX coupons_listed ON coupons (number) WHERE listed;
CREATE INDEX coupons_by_poll ON coupons (requires_poll_id, number) WHERE listed;

-- Like votes, claims have no foreign key: their transaction updates their coupon.
CREATE TABLE claims (
    id              BIGINT PRIMARY KEY,
    coupon_id       TEXT COLLATE "C" NOT NULL,
    user_id         TEXT COLLATE "C" NOT NULL,
    slot            INTEGER NOT NULL, -- 0 where a user may claim one, else 1, 2, ...
    idempotency_key TEXT COLLATE "C" NOT NULL, -- empty for none
    guest_id        TEXT COLLATE "C", -- on the first claim that a guest's ballot unlocked
    claimed_at      BIGINT NOT NULL
);
CREATE UNIQUE INDEX claims_once ON claims (user_id, coupon_id, slot);
CREATE UNIQUE INDEX claims_key_once ON claims (user_id, coupon_id, idempotency_key) WHERE slot > 0;
CREATE UNIQUE INDEX claims_guest_once ON claims (coupon_id, guest_id) WHERE guest_id IS NOT NULL;
CREATE INDEX claims_by_coupon ON claims (coupon_id, id);

CREATE TABLE redemptions (
    id             BIGSERIAL PRIMARY KEY,
    claim_id       BIGINT NOT NULL REFERENCES claims (id),
    coupon_id      TEXT COLLATE "C" NOT NULL REFERENCES coupons (id),
    user_id        TEXT COLLATE "C" NOT NULL,
    order_id       TEXT COLLATE "C" NOT NULL,
    subtotal_minor BIGINT NOT NULL,
    discount_minor BIGINT NOT NULL,
    redeemed_at    BIGINT NOT NULL,
    refunded_at    BIGINT,
    CHECK (0 <= discount_minor AND discount_minor <= subtotal_minor),
    UNIQUE (claim_id, order_id)
);
CREATE UNIQUE INDEX redemptions_claim_once ON redemptions (claim_id) WHERE refunded_at IS NULL;
CREATE UNIQUE INDEX redemptions_order_once ON redemptions (user_id, order_id) WHERE refunded_at IS NULL;
CREATE INDEX redemptions_by_coupon ON redemptions (coupon_id, id);
CREATE INDEX redemptions_by_order ON redemptions (order_id);

-- Refunds that overtook their redeem, which must then be refused.
CREATE TABLE early_refunds (
    claim_id    BIGINT NOT NULL REFERENCES claims (id),
    order_id    TEXT COLLATE "C" NOT NULL,
    refunded_at BIGINT NOT NULL,
    PRIMARY KEY (claim_id, order_id)
);
