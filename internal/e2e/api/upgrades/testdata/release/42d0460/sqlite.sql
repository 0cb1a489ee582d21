PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE ovation_migrations (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO ovation_migrations VALUES(1,0,1,'2027-01-01 11:57:18');
INSERT INTO ovation_migrations VALUES(2,1,1,'2027-01-01 11:57:18');
INSERT INTO ovation_migrations VALUES(3,2,1,'2027-01-01 11:57:18');
INSERT INTO ovation_migrations VALUES(4,3,1,'2027-01-01 11:57:18');
CREATE TABLE installation (
    only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
    id       TEXT NOT NULL
);
INSERT INTO installation VALUES(1,'qvsp6zusk2y7kg6xmyz6');
CREATE TABLE checkpoints (
    partition_name TEXT PRIMARY KEY,
    generation     TEXT NOT NULL,
    position       INTEGER NOT NULL,
    entry_id       TEXT NOT NULL
);
INSERT INTO checkpoints VALUES('article','hd547mzlin4yzd7e2lvo',14,'ef9a45214cf18d6f550ecb71');
INSERT INTO checkpoints VALUES('poll','znkvo7yxv3fjgu7tdsbx',26,'6774f4f1efcef96f5b972873');
INSERT INTO checkpoints VALUES('coupon','hwctq2i4dpbqiclimgwa',13,'cbf3ac4ae93c24e496b47aff');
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
INSERT INTO audit_entries VALUES(1,1798804638894,'admin','pollCreate','5grufv2nhmevcr4tx7ce','{"question":"expired","options":[{"label":"A"},{"label":"B"},{"label":"C"}],"closesAt":"2027-01-01T11:57:21.893Z","maxChoices":1,"ballotsPerVoter":1,"allowGuests":false,"listed":false,"resultsVisibility":"ALWAYS"}');
INSERT INTO audit_entries VALUES(2,1798804638915,'admin','couponCreate','3lb6ewqzbl3pqjs22mgl','{"name":"expired","currency":"USD","amountOff":"10.00","endsAt":"2027-01-01T11:57:21.913Z","totalCount":100,"claimsPerUser":1,"allowSelfRedeem":false,"listed":false}');
INSERT INTO audit_entries VALUES(3,1798804638942,'admin','couponRedeem','3lb6ewqzbl3pqjs22mgl','{"claimId":"30003","orderId":"in time","subtotal":{"amount":"50","currency":"USD"},"userId":"carol"}');
INSERT INTO audit_entries VALUES(4,1798804642101,'admin','votesVoid','2','{"filter":{"articleId":"2","voterIds":["voided"]},"atMost":100000,"reason":"bots","count":1}');
INSERT INTO audit_entries VALUES(5,1798804642138,'admin','articleRemove','3','{}');
INSERT INTO audit_entries VALUES(6,1798804642156,'admin','pollCreate','37efwr7xvck54kv7v3ig','{"question":"single","options":[{"label":"A"},{"label":"B"},{"label":"C"}],"maxChoices":1,"ballotsPerVoter":1,"allowGuests":true,"listed":false,"resultsVisibility":"ALWAYS"}');
INSERT INTO audit_entries VALUES(7,1798804642216,'admin','votesVoid','37efwr7xvck54kv7v3ig','{"filter":{"pollId":"37efwr7xvck54kv7v3ig","voterIds":["voided"]},"atMost":100000,"reason":"bots","count":1}');
INSERT INTO audit_entries VALUES(8,1798804642229,'admin','pollCreate','hcxi47rbgez2dln32zeo','{"question":"several","options":[{"label":"Ä <a>","imageUrl":"https://example.com/a.png?x=1&y=2"},{"label":"B"},{"label":"C"}],"opensAt":"2019-12-31T22:00:00.5Z","closesAt":"2200-01-01T00:00:00Z","maxChoices":2,"ballotsPerVoter":3,"allowGuests":true,"listed":true,"resultsVisibility":"AFTER_VOTE"}');
INSERT INTO audit_entries VALUES(9,1798804642314,'admin','votesVoid','hcxi47rbgez2dln32zeo','{"filter":{"pollId":"hcxi47rbgez2dln32zeo","voterIds":["voided"]},"atMost":100000,"reason":"bots","count":2}');
INSERT INTO audit_entries VALUES(10,1798804642333,'admin','pollCreate','doi3rwkus5bbl3xxl4aa','{"question":"closed","options":[{"label":"A"},{"label":"B"},{"label":"C"}],"maxChoices":1,"ballotsPerVoter":1,"allowGuests":false,"listed":false,"resultsVisibility":"ALWAYS"}');
INSERT INTO audit_entries VALUES(11,1798804642346,'admin','pollClose','doi3rwkus5bbl3xxl4aa','{}');
INSERT INTO audit_entries VALUES(12,1798804642355,'admin','pollCreate','ivyzsd2f3zgzjtnt756f','{"question":"finalized","options":[{"label":"A"},{"label":"B"},{"label":"C"}],"maxChoices":1,"ballotsPerVoter":1,"allowGuests":false,"listed":false,"resultsVisibility":"ALWAYS"}');
INSERT INTO audit_entries VALUES(13,1798804642372,'admin','pollClose','ivyzsd2f3zgzjtnt756f','{}');
INSERT INTO audit_entries VALUES(14,1798804642379,'admin','pollFinalize','ivyzsd2f3zgzjtnt756f','{}');
INSERT INTO audit_entries VALUES(15,1798804642383,'admin','pollCreate','s72px2nqsoep2pggbv5c','{"question":"scheduled","options":[{"label":"A"},{"label":"B"},{"label":"C"}],"opensAt":"2200-01-01T00:00:00Z","maxChoices":1,"ballotsPerVoter":1,"allowGuests":false,"listed":false,"resultsVisibility":"ALWAYS"}');
INSERT INTO audit_entries VALUES(16,1798804642394,'admin','couponCreate','4srr5gts3dhlbvhxx7fk','{"name":"several","code":"SEVERAL-1","currency":"USD","percentOff":"12.5000","maxDiscount":"20.00","minSubtotal":"10.50","startsAt":"2020-01-01T00:00:00Z","endsAt":"2200-01-01T00:00:00Z","totalCount":7,"claimsPerUser":2,"allowSelfRedeem":true,"listed":true}');
INSERT INTO audit_entries VALUES(17,1798804642454,'admin','couponCreate','xf4jo3a7l6u3wrscjjmw','{"name":"gated","currency":"USD","amountOff":"10.00","endsAt":"2200-01-01T00:00:00Z","totalCount":100,"claimsPerUser":1,"allowSelfRedeem":false,"requiresPollId":"37efwr7xvck54kv7v3ig","listed":false}');
INSERT INTO audit_entries VALUES(18,1798804642465,'admin','couponCreate','fvggt3i66z32p7pn2dny','{"name":"paused","currency":"USD","amountOff":"10.00","endsAt":"2200-01-01T00:00:00Z","totalCount":100,"claimsPerUser":1,"allowSelfRedeem":false,"listed":false}');
INSERT INTO audit_entries VALUES(19,1798804642472,'admin','couponUpdate','fvggt3i66z32p7pn2dny','{"paused":true}');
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
INSERT INTO articles VALUES(1,'expired','https://example.com/GMEHKONU37U2Y3Q65G57EBYHSF','78ffaaafcb0e8f5eb9de95930e59e6cb','alice',NULL,'[]',1798804638819,1798804641819,NULL,2);
INSERT INTO articles VALUES(2,'open','https://example.com/open','c670cd0eb843b54f7bf606819590ba27','alice',NULL,'["go"]',1798804642022,2114164642022,NULL,3);
INSERT INTO articles VALUES(3,'removed','https://example.com/removed','9f05c9452c25619163e17ecc9c44d6d1','alice',NULL,'[]',1798804642120,2114164642120,1798804642138,2);
CREATE TABLE article_groups (
    name       TEXT NOT NULL,
    article_id INTEGER NOT NULL REFERENCES articles (id),
    PRIMARY KEY (name, article_id)
);
INSERT INTO article_groups VALUES('go',2);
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
INSERT INTO polls VALUES('5grufv2nhmevcr4tx7ce',1798804638894,'admin',NULL,'82dbbb43cf719df01a8d648c71036e3c8b010e5d8cf9674f06501dbfe6e31cf1','expired','[{"id":"vocpj7gki4qg75qsxnhd","label":"A"},{"id":"hdqtfy3cdblngs32uvb6","label":"B"},{"id":"rpxx2qokj6ledzhi3run","label":"C"}]',1798804638894,1798804641893,NULL,1,1,0,0,'ALWAYS','[1,0,0]',1,1);
INSERT INTO polls VALUES('37efwr7xvck54kv7v3ig',1798804642152,'admin','single','30945da7e9c3c2498563f545966e9581a30fde4b81b76f43a9e6281917ada114','single','[{"id":"kif4qtaepgvfbjfxbfpf","label":"A"},{"id":"ps223n5pyynugj6sbkeu","label":"B"},{"id":"n7fa3q2ty6s3l3q65owh","label":"C"}]',1798804642152,NULL,NULL,1,1,1,0,'ALWAYS','[3,1,0]',4,4);
INSERT INTO polls VALUES('hcxi47rbgez2dln32zeo',1798804642227,'admin','several','f0d2647b3032c8b05846025bcf6090fa8bd8b96f27fd3456d206bc9ce7270e22','several','[{"id":"6xwzvlarzcwighmsdgoy","label":"Ä \u003ca\u003e","imageUrl":"https://example.com/a.png?x=1\u0026y=2"},{"id":"l4s2wbndovoveyyr2neg","label":"B"},{"id":"6gg7dfzwj7f5ly5mjxip","label":"C"}]',1577829600500,7258118400000,NULL,2,3,1,1,'AFTER_VOTE','[4,3,1]',5,2);
INSERT INTO polls VALUES('doi3rwkus5bbl3xxl4aa',1798804642333,'admin',NULL,'f0bdc450be19ce05d20fa06d6d520e6850cf7dda1e83887ec961eaea45bee046','closed','[{"id":"aj5kdql4hsny7jz5zfaa","label":"A"},{"id":"zd5srftptkse7n6s6vnr","label":"B"},{"id":"4nxufm2vqdrwetjylgfi","label":"C"}]',1798804642333,1798804642346,NULL,1,1,0,0,'ALWAYS','[1,0,0]',1,1);
INSERT INTO polls VALUES('ivyzsd2f3zgzjtnt756f',1798804642355,'admin',NULL,'cd606ed39e8704230761af842b5c25c0396407b4588d37034f4eb1f78927df8f','finalized','[{"id":"ioplss64dz6mzptfaq7u","label":"A"},{"id":"2p3iny477ozbrhiyhtpg","label":"B"},{"id":"a7ks4ij5zjaetdr3nhhw","label":"C"}]',1798804642355,1798804642372,1798804642379,1,1,0,0,'ALWAYS','[1,0,0]',1,1);
INSERT INTO polls VALUES('s72px2nqsoep2pggbv5c',1798804642383,'admin',NULL,'a03a07a6c5b101fc27705f661d201aa1590f389a1745b512a123c746365fad82','scheduled','[{"id":"chm7tquntdrshr34f4oa","label":"A"},{"id":"7pxs43orq5rwzv2xdcmv","label":"B"},{"id":"pg6lz4x64k4gter7lbka","label":"C"}]',7258118400000,NULL,NULL,1,1,0,0,'ALWAYS','[0,0,0]',0,0);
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
INSERT INTO votes VALUES('1',10001,'alice',0,0,'','',X'00000000000000000000ffff7f000001',1798804638819,'COUNTED',NULL);
INSERT INTO votes VALUES('1',20001,'bob',0,0,'','',X'00000000000000000000ffff7f000001',1798804638863,'COUNTED',NULL);
INSERT INTO votes VALUES('5grufv2nhmevcr4tx7ce',20002,'bob',0,0,'vocpj7gki4qg75qsxnhd','k',X'00000000000000000000ffff7f000001',1798804638906,'COUNTED',NULL);
INSERT INTO votes VALUES('2',30001,'alice',0,0,'','',X'00000000000000000000ffff7f000001',1798804642022,'COUNTED',NULL);
INSERT INTO votes VALUES('2',40001,'bob',0,0,'','',X'00000000000000000000ffff7f000001',1798804642037,'COUNTED',NULL);
INSERT INTO votes VALUES('2',50001,'withdrawn',0,NULL,'','',X'00000000000000000000ffff7f000001',1798804642047,'WITHDRAWN',NULL);
INSERT INTO votes VALUES('2',60001,'voided',0,0,'','',X'00000000000000000000ffff7f000001',1798804642051,'VOIDED','bots');
INSERT INTO votes VALUES('2',70001,'returned',0,NULL,'','',X'00000000000000000000ffff7f000001',1798804642059,'WITHDRAWN',NULL);
INSERT INTO votes VALUES('2',100001,'returned',0,0,'','',X'00000000000000000000ffff7f000001',1798804642091,'COUNTED',NULL);
INSERT INTO votes VALUES('3',120001,'alice',0,0,'','',X'00000000000000000000ffff7f000001',1798804642120,'COUNTED',NULL);
INSERT INTO votes VALUES('3',130001,'bob',0,0,'','',X'00000000000000000000ffff7f000001',1798804642127,'COUNTED',NULL);
INSERT INTO votes VALUES('37efwr7xvck54kv7v3ig',40002,'bob',0,0,'kif4qtaepgvfbjfxbfpf','k',X'00000000000000000000ffff7f000001',1798804642178,'COUNTED',NULL);
INSERT INTO votes VALUES('37efwr7xvck54kv7v3ig',50002,'carol',0,0,'ps223n5pyynugj6sbkeu','',X'00000000000000000000ffff7f000001',1798804642188,'COUNTED',NULL);
INSERT INTO votes VALUES('37efwr7xvck54kv7v3ig',60002,'voided',0,0,'n7fa3q2ty6s3l3q65owh','k',X'00000000000000000000ffff7f000001',1798804642195,'VOIDED','bots');
INSERT INTO votes VALUES('37efwr7xvck54kv7v3ig',70002,'used',1,0,'kif4qtaepgvfbjfxbfpf','k',X'00000000000000000000ffff7f000001',1798804642203,'COUNTED',NULL);
INSERT INTO votes VALUES('37efwr7xvck54kv7v3ig',80002,'unused',1,0,'kif4qtaepgvfbjfxbfpf','',X'00000000000000000000ffff7f000001',1798804642210,'COUNTED',NULL);
INSERT INTO votes VALUES('hcxi47rbgez2dln32zeo',110002,'bob',0,1,'6xwzvlarzcwighmsdgoy l4s2wbndovoveyyr2neg','1',X'00000000000000000000ffff7f000001',1798804642246,'COUNTED',NULL);
INSERT INTO votes VALUES('hcxi47rbgez2dln32zeo',120002,'bob',0,2,'6xwzvlarzcwighmsdgoy l4s2wbndovoveyyr2neg','2',X'00000000000000000000ffff7f000001',1798804642257,'COUNTED',NULL);
INSERT INTO votes VALUES('hcxi47rbgez2dln32zeo',130002,'bob',0,3,'6xwzvlarzcwighmsdgoy l4s2wbndovoveyyr2neg','3',X'00000000000000000000ffff7f000001',1798804642263,'COUNTED',NULL);
INSERT INTO votes VALUES('hcxi47rbgez2dln32zeo',140002,'voided',0,1,'6xwzvlarzcwighmsdgoy','1',X'00000000000000000000ffff7f000001',1798804642271,'VOIDED','bots');
INSERT INTO votes VALUES('hcxi47rbgez2dln32zeo',150002,'voided',0,2,'6gg7dfzwj7f5ly5mjxip','2',X'00000000000000000000ffff7f000001',1798804642277,'VOIDED','bots');
INSERT INTO votes VALUES('hcxi47rbgez2dln32zeo',160002,'used',1,1,'6xwzvlarzcwighmsdgoy','1',X'00000000000000000000ffff7f000001',1798804642283,'COUNTED',NULL);
INSERT INTO votes VALUES('hcxi47rbgez2dln32zeo',170002,'used',1,2,'6gg7dfzwj7f5ly5mjxip','2',X'00000000000000000000ffff7f000001',1798804642300,'COUNTED',NULL);
INSERT INTO votes VALUES('doi3rwkus5bbl3xxl4aa',200002,'bob',0,0,'aj5kdql4hsny7jz5zfaa','k',X'00000000000000000000ffff7f000001',1798804642339,'COUNTED',NULL);
INSERT INTO votes VALUES('ivyzsd2f3zgzjtnt756f',230002,'bob',0,0,'ioplss64dz6mzptfaq7u','k',X'00000000000000000000ffff7f000001',1798804642365,'COUNTED',NULL);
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
INSERT INTO coupons VALUES('3lb6ewqzbl3pqjs22mgl',1798804638914,'admin',NULL,'0b7d91ba0054eeabb61838d20ef30abb946639c14e2b950ef10eebeb46e54ba2','3GUF4N6LGXSX','expired','USD',2,1000,NULL,NULL,NULL,1798804638914,1798804641913,0,0,1,0,NULL,100,2,1);
INSERT INTO coupons VALUES('4srr5gts3dhlbvhxx7fk',1798804642393,'admin','several','eade57d73e66c49e9159c31d7366156ce16650b032a59bc9354111c3f376e550','SEVERAL-1','several','USD',2,NULL,125000,2000,1050,1577836800000,7258118400000,0,1,2,1,NULL,7,4,1);
INSERT INTO coupons VALUES('xf4jo3a7l6u3wrscjjmw',1798804642454,'admin','gated','3afa9a3db8d18ae302adf4255b5462f65166df4f19f0f003539ab32298e05cdf','8GD2524EXR9U','gated','USD',2,1000,NULL,NULL,NULL,1798804642454,7258118400000,0,0,1,0,'37efwr7xvck54kv7v3ig',100,2,0);
INSERT INTO coupons VALUES('fvggt3i66z32p7pn2dny',1798804642464,'admin',NULL,'cf2c841ba1f9f31bab17cda2e084cf8043088a11d0c094752ed1935ea37f9c4c','RLMM9755R22K','paused','USD',2,1000,NULL,NULL,NULL,1798804642464,7258118400000,1,0,1,0,NULL,100,0,0);
CREATE TABLE claims (
    id              INTEGER PRIMARY KEY,
    coupon_id       TEXT NOT NULL,
    user_id         TEXT NOT NULL,
    slot            INTEGER NOT NULL, -- 0 where a user may claim one, else 1, 2, ...
    idempotency_key TEXT NOT NULL, -- empty for none
    guest_id        TEXT, -- on the first claim that a guest's ballot unlocked
    claimed_at      INTEGER NOT NULL
);
INSERT INTO claims VALUES(20003,'3lb6ewqzbl3pqjs22mgl','bob',0,'k',NULL,1798804638927);
INSERT INTO claims VALUES(30003,'3lb6ewqzbl3pqjs22mgl','carol',0,'',NULL,1798804638937);
INSERT INTO claims VALUES(50003,'4srr5gts3dhlbvhxx7fk','bob',1,'1',NULL,1798804642417);
INSERT INTO claims VALUES(60003,'4srr5gts3dhlbvhxx7fk','bob',2,'2',NULL,1798804642424);
INSERT INTO claims VALUES(70003,'4srr5gts3dhlbvhxx7fk','refunded',1,'1',NULL,1798804642433);
INSERT INTO claims VALUES(80003,'4srr5gts3dhlbvhxx7fk','early',1,'1',NULL,1798804642447);
INSERT INTO claims VALUES(100003,'xf4jo3a7l6u3wrscjjmw','bob',0,'',NULL,1798804642460);
INSERT INTO claims VALUES(110003,'xf4jo3a7l6u3wrscjjmw','host',0,'k','used',1798804642462);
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
INSERT INTO redemptions VALUES(1,30003,'3lb6ewqzbl3pqjs22mgl','carol','in time',5000,1000,1798804638942,NULL);
INSERT INTO redemptions VALUES(2,50003,'4srr5gts3dhlbvhxx7fk','bob','paid',5000,625,1798804642421,NULL);
INSERT INTO redemptions VALUES(3,70003,'4srr5gts3dhlbvhxx7fk','refunded','cancelled',5000,625,1798804642441,1798804642445);
CREATE TABLE early_refunds (
    claim_id    INTEGER NOT NULL REFERENCES claims (id),
    order_id    TEXT NOT NULL,
    refunded_at INTEGER NOT NULL,
    PRIMARY KEY (claim_id, order_id)
);
INSERT INTO early_refunds VALUES(80003,'cancelled',1798804642452);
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
