PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE ovation_migrations (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO ovation_migrations VALUES(1,0,1,'2027-01-02 18:48:22');
INSERT INTO ovation_migrations VALUES(2,1,1,'2027-01-02 18:48:22');
INSERT INTO ovation_migrations VALUES(3,2,1,'2027-01-02 18:48:22');
INSERT INTO ovation_migrations VALUES(4,3,1,'2027-01-02 18:48:23');
CREATE TABLE installation (
    only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
    id       TEXT NOT NULL
);
INSERT INTO installation VALUES(1,'xji3fepr4b4klfbrhw7d');
CREATE TABLE checkpoints (
    partition_name TEXT PRIMARY KEY,
    generation     TEXT NOT NULL,
    position       INTEGER NOT NULL,
    entry_id       TEXT NOT NULL
);
INSERT INTO checkpoints VALUES('article','fyxuzcvhvmbbgzearfzh',11,'b455f7d3f84ebd1e60d7d0ba');
INSERT INTO checkpoints VALUES('poll','5ngvol4yhtakmr6jxjfh',2,'5eafb34de550a00ba04a93f2');
INSERT INTO checkpoints VALUES('coupon','7wghxpsq2dtnet5eyp2q',0,'pvdh6wuka4zfqlzn6h7s');
CREATE TABLE recent_entries (
    partition_name TEXT NOT NULL,
    entry_id       TEXT NOT NULL,
    archived_at    INTEGER NOT NULL,
    PRIMARY KEY (partition_name, entry_id)
);
CREATE TABLE audit_entries (
    id        INTEGER PRIMARY KEY,
    at        INTEGER NOT NULL,
    actor_id  TEXT NOT NULL,
    action    TEXT NOT NULL,
    target_id TEXT NOT NULL,
    detail    TEXT NOT NULL
);
INSERT INTO audit_entries VALUES(1,1798915703203,'admin','articlePost','6','{"title":"A title","link":"http://www.example.com/old/","groups":[],"postedAt":"2020-01-01T00:00:00Z"}');
INSERT INTO audit_entries VALUES(2,1798915703274,'admin','pollCreate','bwjgbs2deayp2h33w2mi','{"question":"Which?","options":[{"label":"A"},{"label":"B"},{"label":"C"}],"maxChoices":1,"ballotsPerVoter":1,"allowGuests":true,"listed":false,"resultsVisibility":"ALWAYS"}');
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
INSERT INTO articles VALUES(1,'A title','https://www.example.com/twin/','32ff97b0791b97aeed8ed22179d77d7f','ann@example.com',NULL,'["fußball","fussball","ｍｕｓｉｃ","ć"]',1798915703117,2114275703117,NULL,1);
INSERT INTO articles VALUES(2,'A title','http://example.com/twin','b93d3b472e6035454b6de566b04e3d23','ann@example.com',NULL,'["fussball","music","c","‎"]',1798915703154,2114275703154,NULL,1);
INSERT INTO articles VALUES(3,'A title','https://example.com/a and some words','f131f558d20aeb9ca6b7fba2f2ed2d79','alice',NULL,'[]',1798915703172,2114275703172,NULL,1);
INSERT INTO articles VALUES(4,'A title','https://https://example.com/a','63dceb4dca1891f76e19eb9b2439f01a','alice',NULL,'[]',1798915703183,2114275703183,NULL,1);
INSERT INTO articles VALUES(5,'A title','https://example.com:999999/a','a2fa4dce991c3d8e285b5e28f7577dc3','alice',NULL,'[]',1798915703190,2114275703190,NULL,1);
INSERT INTO articles VALUES(6,'A title','http://www.example.com/old/','37b4bdafb99715e2d3b1cb779fbef9d8','admin',NULL,'[]',1577836800000,1893196800000,NULL,1);
INSERT INTO articles VALUES(7,'A title','https://xn--bcher-kva.example/a','3b143cdb0ceaca31a25870a2fc854939','alice',NULL,'[]',1798915703214,2114275703214,NULL,1);
INSERT INTO articles VALUES(8,'A title','https://example.com/s?q=投票','b1c819aaba4da5aff0f1356cc0b2fe72','alice',NULL,'[]',1798915703229,2114275703229,NULL,1);
INSERT INTO articles VALUES(9,'A title','https://example.com/a','2dce0a4c50441bfccfa9caf4b58c3cba','alice',NULL,'[]',1798915703241,2114275703241,NULL,1);
INSERT INTO articles VALUES(10,'A title','https://example.com/folder/','16e624977090f822c6ecf38af07862ab','alice',NULL,'[]',1798915703255,2114275703255,NULL,1);
INSERT INTO articles VALUES(11,'A title','https://www.youtube.com/watch?v=AAAAAAAAAAA','c2a2009c8a514aa64286fd11db6dbef8','alice',NULL,'[]',1798915703263,2114275703263,NULL,1);
CREATE TABLE article_groups (
    name       TEXT NOT NULL,
    article_id INTEGER NOT NULL REFERENCES articles (id),
    PRIMARY KEY (name, article_id)
);
INSERT INTO article_groups VALUES('fußball',1);
INSERT INTO article_groups VALUES('fussball',1);
INSERT INTO article_groups VALUES('ｍｕｓｉｃ',1);
INSERT INTO article_groups VALUES('ć',1);
INSERT INTO article_groups VALUES('fussball',2);
INSERT INTO article_groups VALUES('music',2);
INSERT INTO article_groups VALUES('c',2);
INSERT INTO article_groups VALUES('‎',2);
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
INSERT INTO polls VALUES('bwjgbs2deayp2h33w2mi',1798915703273,'admin',NULL,'1ca9152d1f96355662221a68b5472a330ebc98d3535557e89c3bfea864e0fb0b','Which?','[{"id":"mozcfg4g5lfvz3xzs7cn","label":"A"},{"id":"wpviolq3d6ucrp6rdf3v","label":"B"},{"id":"nd3b3uwwoih76vzvvjmt","label":"C"}]',1798915703273,NULL,NULL,1,1,1,0,'ALWAYS','[1,0,0]',1,1);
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
INSERT INTO votes VALUES('1',10001,'ann@example.com',0,0,'','',X'00000000000000000000ffff7f000001',1798915703117,'COUNTED',NULL);
INSERT INTO votes VALUES('2',20001,'ann@example.com',0,0,'','',X'00000000000000000000ffff7f000001',1798915703154,'COUNTED',NULL);
INSERT INTO votes VALUES('3',30001,'alice',0,0,'','',X'00000000000000000000ffff7f000001',1798915703172,'COUNTED',NULL);
INSERT INTO votes VALUES('4',40001,'alice',0,0,'','',X'00000000000000000000ffff7f000001',1798915703183,'COUNTED',NULL);
INSERT INTO votes VALUES('5',50001,'alice',0,0,'','',X'00000000000000000000ffff7f000001',1798915703190,'COUNTED',NULL);
INSERT INTO votes VALUES('6',60001,'admin',0,0,'','',X'00000000000000000000ffff7f000001',1577836800000,'COUNTED',NULL);
INSERT INTO votes VALUES('7',70001,'alice',0,0,'','',X'00000000000000000000ffff7f000001',1798915703214,'COUNTED',NULL);
INSERT INTO votes VALUES('8',80001,'alice',0,0,'','',X'00000000000000000000ffff7f000001',1798915703229,'COUNTED',NULL);
INSERT INTO votes VALUES('9',90001,'alice',0,0,'','',X'00000000000000000000ffff7f000001',1798915703241,'COUNTED',NULL);
INSERT INTO votes VALUES('10',100001,'alice',0,0,'','',X'00000000000000000000ffff7f000001',1798915703255,'COUNTED',NULL);
INSERT INTO votes VALUES('11',110001,'alice',0,0,'','',X'00000000000000000000ffff7f000001',1798915703263,'COUNTED',NULL);
INSERT INTO votes VALUES('bwjgbs2deayp2h33w2mi',20002,'alice',0,0,'mozcfg4g5lfvz3xzs7cn','',X'00000000000000000000ffff7f000001',1798915703294,'COUNTED',NULL);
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
CREATE TABLE claims (
    id              INTEGER PRIMARY KEY,
    coupon_id       TEXT NOT NULL,
    user_id         TEXT NOT NULL,
    slot            INTEGER NOT NULL, -- 0 where a user may claim one, else 1, 2, ...
    idempotency_key TEXT NOT NULL, -- empty for none
    guest_id        TEXT, -- on the first claim that a guest's ballot unlocked
    claimed_at      INTEGER NOT NULL
);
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
CREATE TABLE early_refunds (
    claim_id    INTEGER NOT NULL REFERENCES claims (id),
    order_id    TEXT NOT NULL,
    refunded_at INTEGER NOT NULL,
    PRIMARY KEY (claim_id, order_id)
);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('ovation_migrations',4);
CREATE INDEX audit_entries_by_target ON audit_entries (target_id, id);
CREATE INDEX articles_hot ON articles (hot_score, id) WHERE removed_at IS NULL;
CREATE INDEX articles_top ON articles (votes, id) WHERE removed_at IS NULL;
CREATE INDEX articles_new ON articles (posted_at, id) WHERE removed_at IS NULL;
CREATE INDEX articles_by_poster ON articles (poster);
CREATE INDEX articles_by_link ON articles (link_digest);
CREATE INDEX article_groups_by_article ON article_groups (article_id);
CREATE INDEX polls_listed ON polls (number) WHERE listed;
CREATE UNIQUE INDEX votes_once ON votes (voter_id, target_id, guest, slot);
CREATE UNIQUE INDEX votes_key_once ON votes (voter_id, target_id, guest, idempotency_key) WHERE slot > 0;
CREATE INDEX votes_with_address ON votes (cast_at) WHERE address IS NOT NULL;
CREATE INDEX coupons_listed ON coupons (number) WHERE listed;
CREATE INDEX coupons_by_poll ON coupons (requires_poll_id, number) WHERE listed;
CREATE UNIQUE INDEX claims_once ON claims (user_id, coupon_id, slot);
CREATE UNIQUE INDEX claims_key_once ON claims (user_id, coupon_id, idempotency_key) WHERE slot > 0;
CREATE UNIQUE INDEX claims_guest_once ON claims (coupon_id, guest_id) WHERE guest_id IS NOT NULL;
CREATE INDEX claims_by_coupon ON claims (coupon_id, id);
CREATE UNIQUE INDEX redemptions_claim_once ON redemptions (claim_id) WHERE refunded_at IS NULL;
CREATE UNIQUE INDEX redemptions_order_once ON redemptions (user_id, order_id) WHERE refunded_at IS NULL;
CREATE INDEX redemptions_by_coupon ON redemptions (coupon_id, id);
CREATE INDEX redemptions_by_order ON redemptions (order_id);
COMMIT;
