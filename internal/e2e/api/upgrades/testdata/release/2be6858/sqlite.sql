PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE ovation_migrations (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO ovation_migrations VALUES(1,0,1,'2027-01-02 15:17:30');
INSERT INTO ovation_migrations VALUES(2,1,1,'2027-01-02 15:17:30');
INSERT INTO ovation_migrations VALUES(3,2,1,'2027-01-02 15:17:30');
INSERT INTO ovation_migrations VALUES(4,3,1,'2027-01-02 15:17:30');
INSERT INTO ovation_migrations VALUES(5,4,1,'2027-01-02 15:17:30');
INSERT INTO ovation_migrations VALUES(6,5,1,'2027-01-02 15:17:30');
INSERT INTO ovation_migrations VALUES(7,6,1,'2027-01-02 15:17:30');
INSERT INTO ovation_migrations VALUES(8,7,1,'2027-01-02 15:17:30');
INSERT INTO ovation_migrations VALUES(9,8,1,'2027-01-02 15:17:30');
INSERT INTO ovation_migrations VALUES(10,9,1,'2027-01-02 15:17:30');
INSERT INTO ovation_migrations VALUES(11,10,1,'2027-01-02 15:17:30');
INSERT INTO ovation_migrations VALUES(12,11,1,'2027-01-02 15:17:30');
INSERT INTO ovation_migrations VALUES(13,12,1,'2027-01-02 15:17:30');
CREATE TABLE installation (
    only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
    id       TEXT NOT NULL
, ban_changes INTEGER NOT NULL DEFAULT 0, erasure_key TEXT);
INSERT INTO installation VALUES(1,'onzekesemn7jjxgu4nl5',7,'J22YQIQA6ZFPCEBCCY7KCJ2SFZ');
CREATE TABLE IF NOT EXISTS "partitions" (
    partition_name TEXT PRIMARY KEY,
    generation     TEXT NOT NULL,
    position       INTEGER NOT NULL,
    entry_id       TEXT NOT NULL
, format INTEGER NOT NULL DEFAULT 1);
INSERT INTO partitions VALUES('poll','xqih36dnkyjqnnqst5u3',13,'4vfkhrr72heypjj24xwb',4);
INSERT INTO partitions VALUES('article','3auoq5szw5rcfldegmm2',11,'kg5lv7vx2noqhxdxemiu',4);
INSERT INTO partitions VALUES('coupon','aqp6yosbafqwzwlrmupq',7,'iluvsegc2zjkgy5qae7u',4);
CREATE TABLE audit_entries (
    id        INTEGER PRIMARY KEY,
    at        INTEGER NOT NULL,
    actor_id  TEXT NOT NULL,
    action    TEXT NOT NULL,
    target_id TEXT NOT NULL,
    detail    TEXT NOT NULL
, actor_name TEXT, by_moderator BOOLEAN NOT NULL DEFAULT false, first_id INTEGER);
INSERT INTO audit_entries VALUES(1,1798903051103,'mod','articleUpdate','1','{"title":"Locked"}',NULL,1,NULL);
INSERT INTO audit_entries VALUES(2,1798903051138,'mod','articleRemove','2','{"reason":"Spam"}',NULL,1,NULL);
INSERT INTO audit_entries VALUES(3,1798903051164,'admin','pollCreate','3yaq5cf3knmosvtigjhw','{"question":"listed","options":[{"label":"A"},{"label":"B"},{"label":"Abstain","canWin":false}],"maxChoices":1,"ballotsPerVoter":1,"allowGuests":false,"listed":false,"resultsVisibility":"ALWAYS","allowChange":true,"voterIds":["bob","ring","late\u003c\u0026\u003e","banned by a moderator","banned by an admin"]}',NULL,0,NULL);
INSERT INTO audit_entries VALUES(4,1798903051184,'admin','pollCreate','qj6lyibko3567xdzdjk3','{"question":"with a leaver","options":[{"label":"A"},{"label":"B"},{"label":"C"}],"maxChoices":1,"ballotsPerVoter":1,"allowGuests":false,"listed":false,"resultsVisibility":"ALWAYS","voterIds":["bob","erased-yljpjnkk6ovex2hcndhh"]}',NULL,0,NULL);
INSERT INTO audit_entries VALUES(5,1798903051200,'admin','pollCreate','4zrojntoqbnfh44p2qvk','{"question":"draft","options":[{"label":"A"},{"label":"B"},{"label":"C"}],"maxChoices":1,"ballotsPerVoter":1,"allowGuests":false,"listed":false,"resultsVisibility":"ALWAYS","draft":true}',NULL,0,NULL);
INSERT INTO audit_entries VALUES(6,1798903051290,'admin','showCreate','mxqfds4oxkwazu6l7ng7','{"title":"A gala","code":"GALA","pollIds":["3yaq5cf3knmosvtigjhw","4zrojntoqbnfh44p2qvk"]}',NULL,0,NULL);
INSERT INTO audit_entries VALUES(7,1798903051305,'admin','showPresent','mxqfds4oxkwazu6l7ng7','{"pollId":"3yaq5cf3knmosvtigjhw"}',NULL,0,NULL);
INSERT INTO audit_entries VALUES(8,1798903051318,'admin','pollCreate','lzoh3bhngl2oxmbzyewm','{"question":"Which?","options":[{"label":"A"},{"label":"B"},{"label":"C"}],"maxChoices":1,"ballotsPerVoter":1,"allowGuests":false,"listed":false,"resultsVisibility":"ALWAYS"}',NULL,0,NULL);
INSERT INTO audit_entries VALUES(9,1798903051335,'admin','pollRemove','lzoh3bhngl2oxmbzyewm','{}',NULL,0,NULL);
INSERT INTO audit_entries VALUES(10,1798903051364,'admin','couponCreate','72a6a4bnqfvbyvrkl5n5','{"name":"single-use","currency":"USD","amountOff":"10.00","endsAt":"2200-01-01T00:00:00Z","totalCount":100,"claimsPerUser":1,"allowSelfRedeem":false,"listed":false,"singleUseCodes":true}',NULL,0,NULL);
INSERT INTO audit_entries VALUES(11,1798903051390,'admin','couponCodesCreate','72a6a4bnqfvbyvrkl5n5','{"count":2}',NULL,0,NULL);
INSERT INTO audit_entries VALUES(12,1798903051439,'admin','couponCreate','3uisgjsshkx2clrpu3f6','{"name":"shop","code":"SHOP","currency":"USD","percentOff":"10.0000","endsAt":"2200-01-01T00:00:00Z","totalCount":100,"claimsPerUser":3,"allowSelfRedeem":false,"listed":false,"claimTtlSeconds":86400}',NULL,0,NULL);
INSERT INTO audit_entries VALUES(13,1798903051545,'mod','votesVoid','1','{"filter":{"articleId":"1","voterIds":["voided"]},"atMost":100000,"reason":"bots","count":1}',NULL,1,NULL);
INSERT INTO audit_entries VALUES(14,1798903051561,'admin','votesVoid','1','{"filter":{"voterIds":["ring"]},"atMost":100000,"reason":"A ring","count":1}',NULL,0,14);
INSERT INTO audit_entries VALUES(15,1798903051633,'admin','votesVoid','3yaq5cf3knmosvtigjhw','{"filter":{"voterIds":["ring"]},"atMost":100000,"reason":"A ring","count":1}',NULL,0,14);
INSERT INTO audit_entries VALUES(16,1798903051649,'admin','userBan','banned by an admin','{"reason":"From 203.0.113.7","until":"2200-01-01T00:00:00Z"}',NULL,0,NULL);
INSERT INTO audit_entries VALUES(17,1798903051659,'mod','userBan','banned by a moderator','{"reason":"spam"}',NULL,1,NULL);
INSERT INTO audit_entries VALUES(18,1798903051664,'mod','userBan','pardoned by an admin','{"reason":"spam"}',NULL,1,NULL);
INSERT INTO audit_entries VALUES(19,1798903051670,'mod','userBan','pardoned by a moderator','{"reason":"spam"}',NULL,1,NULL);
INSERT INTO audit_entries VALUES(20,1798903051677,'admin','userUnban','pardoned by an admin','{}',NULL,0,NULL);
INSERT INTO audit_entries VALUES(21,1798903051690,'mod','userUnban','pardoned by a moderator','{}',NULL,1,NULL);
INSERT INTO audit_entries VALUES(22,1798903051705,'admin','userErase','erased-yljpjnkk6ovex2hcndhh','{}',NULL,0,NULL);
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
, settled BOOLEAN NOT NULL DEFAULT false, poster_pseudonym TEXT, locked_by TEXT, removed_by TEXT, restored_by TEXT, removal_reason TEXT, imported_votes INTEGER NOT NULL DEFAULT 0);
INSERT INTO articles VALUES(1,'Locked','https://example.com/ECXUYJ2WFYTO25SRKWKSM4KJUT','e0a7602057fbb05e1a326ce2223e2cde','ann@example.com',NULL,'["go"]',1798903051016,2114263051016,NULL,3,0,'poster-dihrdcks5zlbcehnabjt','MODERATOR',NULL,NULL,NULL,0);
INSERT INTO articles VALUES(2,'A title','https://example.com/2C4AB3OSNEVJOL6UH2NKHWHQ4Q','03c97e7399f4724126452dd93226a491','alice',NULL,'[]',1798903051122,2114263051122,1798903051138,1,1,NULL,NULL,'MODERATOR',NULL,'Spam',0);
INSERT INTO articles VALUES(3,'A title','https://example.com/NHVZVP42U7YPOBV4HNVV325VQV','d6118fc44d56c37a89abc44185c429e1','erased-yljpjnkk6ovex2hcndhh',NULL,'[]',1798903051154,2114263051154,NULL,1,0,NULL,NULL,NULL,NULL,NULL,0);
CREATE TABLE article_groups (
    name       TEXT NOT NULL,
    article_id INTEGER NOT NULL REFERENCES articles (id), ranked_hot INTEGER, ranked_top INTEGER, ranked_new INTEGER, ranked BOOLEAN,
    PRIMARY KEY (name, article_id)
);
INSERT INTO article_groups VALUES('go',1,1798904347,3,1798903051016,1);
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
    voter_count        INTEGER NOT NULL, settled BOOLEAN NOT NULL DEFAULT false, started_at INTEGER, stage TEXT GENERATED ALWAYS AS (CASE WHEN settled OR finalized_at IS NOT NULL THEN 'CLOSED'
    WHEN started_at = opens_at THEN 'OPEN' ELSE 'SCHEDULED' END) VIRTUAL, draft BOOLEAN NOT NULL DEFAULT false, removed_at INTEGER, allow_change BOOLEAN NOT NULL DEFAULT false, voter_list_id TEXT, eligible_count INTEGER, voided_count INTEGER NOT NULL DEFAULT 0,
    CHECK (voter_count >= 0 AND voter_count <= ballot_count),
    UNIQUE (created_by, idempotency_key)
);
INSERT INTO polls VALUES('3yaq5cf3knmosvtigjhw',1798903051164,'admin','listed','ffa1877b008162090209ab72bd1e22ce76ac7aab0a3c2ed682bf4961e8c874a2','listed','[{"id":"q3j5igh7fewrsg6iazeh","label":"A"},{"id":"izvfjdzmauqe36mqpgtf","label":"B"},{"id":"gbuej7kj2tegmkrmmlvh","label":"Abstain","cannotWin":true}]',1798903051164,NULL,NULL,1,1,0,0,'ALWAYS','[0,1,0]',1,1,0,NULL,0,NULL,1,'4unqmgmh7dqbqb4f2nhz',5,1);
INSERT INTO polls VALUES('qj6lyibko3567xdzdjk3',1798903051184,'admin','with a leaver','erased','with a leaver','[{"id":"ig7opboqyvhglqxhbumy","label":"A"},{"id":"4ic3cynnhygxvandw7xl","label":"B"},{"id":"rfuvksbvonfdddrmlkft","label":"C"}]',1798903051184,NULL,NULL,1,1,0,0,'ALWAYS','[1,0,0]',1,1,0,NULL,0,NULL,0,'hfeqqh3yfk2l5lrkj7jl',2,0);
INSERT INTO polls VALUES('4zrojntoqbnfh44p2qvk',1798903051200,'admin','draft','c208227476a8f21f2616b42570055d8eb7fee57013b4a8645bffea6dd9e38515','draft','[{"id":"f45vapdlts657l4lfq7j","label":"A"},{"id":"xxxbfgf3ywsop3xyv7gk","label":"B"},{"id":"mvdefixclweuofey2dku","label":"C"}]',1798903051200,NULL,NULL,1,1,0,0,'ALWAYS','[0,0,0]',0,0,0,NULL,1,NULL,0,NULL,NULL,0);
INSERT INTO polls VALUES('lzoh3bhngl2oxmbzyewm',1798903051318,'admin',NULL,'81bb53939f03c782c521fa511251d6b2cd66b3cb105c99b029efd4fadf17fff6','Which?','[{"id":"vn273dgavwtcatvnwgik","label":"A"},{"id":"zlhdojfffq4mrag3oaqg","label":"B"},{"id":"zjisjdkddorkhdcliqvw","label":"C"}]',1798903051318,1798903051335,NULL,1,1,0,0,'ALWAYS','[0,0,0]',0,0,1,NULL,0,1798903051335,0,NULL,NULL,0);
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
    void_reason     TEXT, void_id BIGINT, replaces INTEGER,
    CHECK ((slot IS NULL) = (status = 'WITHDRAWN')),
    PRIMARY KEY (target_id, id)
);
INSERT INTO votes VALUES('1',10001,'ann@example.com',0,0,'','',X'00000000000000000000ffff7f000001',1798903051016,'COUNTED',NULL,NULL,NULL);
INSERT INTO votes VALUES('1',20001,'bob',0,0,'','',X'00000000000000000000ffff7f000001',1798903051044,'COUNTED',NULL,NULL,NULL);
INSERT INTO votes VALUES('1',30001,'voided',0,0,'','',X'00000000000000000000ffff7f000001',1798903051059,'VOIDED','bots',13,NULL);
INSERT INTO votes VALUES('1',40001,'ring',0,0,'','',X'00000000000000000000ffff7f000001',1798903051072,'VOIDED','A ring',14,NULL);
INSERT INTO votes VALUES('1',50001,'erased-yljpjnkk6ovex2hcndhh',0,0,'','',NULL,1798903051088,'COUNTED',NULL,NULL,NULL);
INSERT INTO votes VALUES('2',70001,'alice',0,0,'','',X'00000000000000000000ffff7f000001',1798903051122,'COUNTED',NULL,NULL,NULL);
INSERT INTO votes VALUES('3',90001,'erased-yljpjnkk6ovex2hcndhh',0,0,'','',NULL,1798903051154,'COUNTED',NULL,NULL,NULL);
INSERT INTO votes VALUES('3yaq5cf3knmosvtigjhw',50002,'bob',0,NULL,'q3j5igh7fewrsg6iazeh','first',X'00000000000000000000ffff7f000001',1798903051234,'WITHDRAWN',NULL,NULL,NULL);
INSERT INTO votes VALUES('3yaq5cf3knmosvtigjhw',60002,'bob',0,0,'izvfjdzmauqe36mqpgtf','second',X'00000000000000000000ffff7f000001',1798903051247,'COUNTED',NULL,NULL,50002);
INSERT INTO votes VALUES('3yaq5cf3knmosvtigjhw',70002,'ring',0,0,'q3j5igh7fewrsg6iazeh','',X'00000000000000000000ffff7f000001',1798903051263,'VOIDED','A ring',15,NULL);
INSERT INTO votes VALUES('qj6lyibko3567xdzdjk3',90002,'erased-yljpjnkk6ovex2hcndhh',0,0,'ig7opboqyvhglqxhbumy','erased-yljpjnkk6ovex2hcndhh/1',NULL,1798903051282,'COUNTED',NULL,NULL,NULL);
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
    used_count        INTEGER NOT NULL, settled BOOLEAN NOT NULL DEFAULT false, started_at INTEGER, stage TEXT GENERATED ALWAYS AS (CASE WHEN settled THEN 'EXPIRED' WHEN paused THEN 'PAUSED'
    WHEN started_at IS NULL OR started_at <> starts_at THEN 'SCHEDULED'
    WHEN claimed_count = total_count THEN 'SOLD_OUT' ELSE 'ACTIVE' END) VIRTUAL, claim_ttl_seconds INTEGER, single_use_codes BOOLEAN NOT NULL DEFAULT false, released_count INTEGER NOT NULL DEFAULT 0,
    CHECK ((amount_off_minor IS NULL) <> (millionths_off IS NULL)),
    CHECK (starts_at < ends_at),
    CHECK (0 <= used_count AND used_count <= claimed_count AND claimed_count <= total_count),
    UNIQUE (created_by, idempotency_key)
);
INSERT INTO coupons VALUES('72a6a4bnqfvbyvrkl5n5',1798903051364,'admin','single-use','bf1295541517192290615c66d60155b5a8e10b40a265f9c361bb3b6fff92ca91','HGVGRWXPRXB6','single-use','USD',2,1000,NULL,NULL,NULL,1798903051364,7258118400000,0,0,1,0,NULL,100,1,1,0,NULL,NULL,1,0);
INSERT INTO coupons VALUES('3uisgjsshkx2clrpu3f6',1798903051439,'admin','shop','faa2757747d7facb315bead9564533cd0c2ef294ae1f599ea372335ba2af5720','SHOP','shop','USD',2,NULL,100000,NULL,NULL,1798903051439,7258118400000,0,0,3,0,NULL,100,2,2,0,NULL,86400,0,1);
CREATE TABLE claims (
    id              INTEGER PRIMARY KEY,
    coupon_id       TEXT NOT NULL,
    user_id         TEXT NOT NULL,
    slot            INTEGER NOT NULL, -- 0 where a user may claim one, else 1, 2, ...
    idempotency_key TEXT NOT NULL, -- empty for none
    guest_id        TEXT, -- on the first claim that a guest's ballot unlocked
    claimed_at      INTEGER NOT NULL
, releases_at INTEGER, released_at INTEGER, by_apply BOOLEAN NOT NULL DEFAULT false, single_use_code TEXT, guest_slot INTEGER NOT NULL DEFAULT 0);
INSERT INTO claims VALUES(20003,'72a6a4bnqfvbyvrkl5n5','bob',0,'',NULL,1798903051414,NULL,NULL,1,'HDQKL597Y2XVL29H',0);
INSERT INTO claims VALUES(40003,'3uisgjsshkx2clrpu3f6','bob',1,'',NULL,1798903051458,NULL,NULL,1,NULL,0);
INSERT INTO claims VALUES(50003,'3uisgjsshkx2clrpu3f6','bob',2,'',NULL,1798903051484,NULL,1798903051498,1,NULL,0);
INSERT INTO claims VALUES(70003,'3uisgjsshkx2clrpu3f6','erased-yljpjnkk6ovex2hcndhh',1,'',NULL,1798903051524,NULL,NULL,1,NULL,0);
CREATE TABLE IF NOT EXISTS "coupon_redemptions" (
    id             INTEGER PRIMARY KEY,
    claim_id       INTEGER NOT NULL REFERENCES claims (id),
    coupon_id      TEXT NOT NULL REFERENCES coupons (id),
    user_id        TEXT NOT NULL,
    order_id       TEXT NOT NULL,
    subtotal_minor INTEGER NOT NULL,
    discount_minor INTEGER NOT NULL,
    redeemed_at    INTEGER NOT NULL,
    refunded_at    INTEGER, adjustment_count INTEGER NOT NULL DEFAULT 0, first_subtotal_minor INTEGER, first_discount_minor INTEGER,
    CHECK (0 <= discount_minor AND discount_minor <= subtotal_minor),
    UNIQUE (claim_id, order_id)
);
INSERT INTO coupon_redemptions VALUES(1,20003,'72a6a4bnqfvbyvrkl5n5','bob','with a code',10000,1000,1798903051414,NULL,0,NULL,NULL);
INSERT INTO coupon_redemptions VALUES(2,40003,'3uisgjsshkx2clrpu3f6','bob','adjusted',4000,400,1798903051458,NULL,2,10000,1000);
INSERT INTO coupon_redemptions VALUES(3,50003,'3uisgjsshkx2clrpu3f6','bob','refunded',10000,1000,1798903051484,1798903051498,0,NULL,NULL);
INSERT INTO coupon_redemptions VALUES(4,70003,'3uisgjsshkx2clrpu3f6','erased-yljpjnkk6ovex2hcndhh','erased-yljpjnkk6ovex2hcndhh-1',10000,1000,1798903051524,NULL,0,NULL,NULL);
CREATE TABLE IF NOT EXISTS "coupon_early_refunds" (
    claim_id    INTEGER NOT NULL REFERENCES claims (id),
    order_id    TEXT NOT NULL,
    refunded_at INTEGER NOT NULL,
    PRIMARY KEY (claim_id, order_id)
);
CREATE TABLE recent_entries (
    partition_name TEXT NOT NULL,
    position       INTEGER NOT NULL,
    entry_id       TEXT NOT NULL,
    PRIMARY KEY (partition_name, position)
) WITHOUT ROWID;
INSERT INTO recent_entries VALUES('article',1,'167edb84bc8b315fbd25e7ab');
INSERT INTO recent_entries VALUES('article',2,'c7fb58e6369aa42ccec8c367');
INSERT INTO recent_entries VALUES('article',3,'9c464673b820c5d2924bffc5');
INSERT INTO recent_entries VALUES('article',4,'2e3883dd5f0dfbe4d7e11c8b');
INSERT INTO recent_entries VALUES('article',5,'55ca5b48a6bdc98a43d66dd0');
INSERT INTO recent_entries VALUES('article',6,'0895a7832f8e3f424d2eb516');
INSERT INTO recent_entries VALUES('article',7,'59b87cacb7d30f15f6e09b1e');
INSERT INTO recent_entries VALUES('article',8,'716aef5a6b3da332891c41bb');
INSERT INTO recent_entries VALUES('article',9,'be54e7022769dccc5018c501');
INSERT INTO recent_entries VALUES('article',10,'cc5f74f702e1f6e7b163f91f');
INSERT INTO recent_entries VALUES('article',11,'98954d7362516f5b1c45f016');
INSERT INTO recent_entries VALUES('coupon',1,'782cc7a1956cb1da520e34d7');
INSERT INTO recent_entries VALUES('coupon',2,'c61efcdb4c7d6aa73af9ebcf');
INSERT INTO recent_entries VALUES('coupon',3,'9a431d3851eeb9a7cbdc7e8e');
INSERT INTO recent_entries VALUES('coupon',4,'66b978748b6799add63d3067');
INSERT INTO recent_entries VALUES('coupon',5,'4237e0574618933dc2ab9cf4');
INSERT INTO recent_entries VALUES('coupon',6,'6c69840b6ad717b99978630b');
INSERT INTO recent_entries VALUES('coupon',7,'c85fd4f95664ce853c515578');
INSERT INTO recent_entries VALUES('poll',1,'b9e4df66c107f4c18f82370a');
INSERT INTO recent_entries VALUES('poll',2,'29516a02b3f44c8036095b24');
INSERT INTO recent_entries VALUES('poll',3,'47add083c2b99f11abfa38dd');
INSERT INTO recent_entries VALUES('poll',4,'441bfcf1b09d2641bedd3ee1');
INSERT INTO recent_entries VALUES('poll',5,'fb905b7593c60a1140cdbf0c');
INSERT INTO recent_entries VALUES('poll',6,'bc6ed3c2542d104ec960d204');
INSERT INTO recent_entries VALUES('poll',7,'0c0df144ca1018fe720e6bb8');
INSERT INTO recent_entries VALUES('poll',8,'a2a772b983d61635250e817b');
INSERT INTO recent_entries VALUES('poll',9,'1bd4c60b0ba0269d1f6c6a3f');
INSERT INTO recent_entries VALUES('poll',10,'4f8e8208572b9178f44dfc86');
INSERT INTO recent_entries VALUES('poll',11,'da3884e38237efd457eb12a1');
INSERT INTO recent_entries VALUES('poll',12,'4ef845307443c17ed9845afb');
INSERT INTO recent_entries VALUES('poll',13,'95b596fcd80e816e65637d76');
CREATE TABLE pseudonyms (user_id TEXT NOT NULL PRIMARY KEY, pseudonym TEXT NOT NULL UNIQUE);
INSERT INTO pseudonyms VALUES('ann@example.com','poster-dihrdcks5zlbcehnabjt');
CREATE TABLE voter_lists (
    poll_id   TEXT PRIMARY KEY REFERENCES polls (id) DEFERRABLE INITIALLY DEFERRED,
    list_id   TEXT NOT NULL, -- new with each change; polls.voter_list_id repeats it
    voter_ids TEXT NOT NULL  -- a JSON list
);
INSERT INTO voter_lists VALUES('3yaq5cf3knmosvtigjhw','4unqmgmh7dqbqb4f2nhz','["bob","ring","late\u003c\u0026\u003e","banned by a moderator","banned by an admin"]');
INSERT INTO voter_lists VALUES('qj6lyibko3567xdzdjk3','hfeqqh3yfk2l5lrkj7jl','["bob","erased-yljpjnkk6ovex2hcndhh"]');
CREATE TABLE shows (
    id              TEXT PRIMARY KEY,
    number          INTEGER NOT NULL UNIQUE,
    created_by      TEXT NOT NULL,
    idempotency_key TEXT,
    input_digest    TEXT NOT NULL,
    code            TEXT NOT NULL,
    title           TEXT NOT NULL,
    poll_ids        TEXT NOT NULL, -- a JSON list, in running order
    current_poll_id TEXT,
    removed_at      INTEGER,
    UNIQUE (created_by, idempotency_key)
);
INSERT INTO shows VALUES('mxqfds4oxkwazu6l7ng7',1798903051290,'admin','gala','8f332e7eeffd0619ef60aeea109077690c7bc30f364c6f868e26a096fa90fcdc','GALA','A gala','["3yaq5cf3knmosvtigjhw","4zrojntoqbnfh44p2qvk"]','3yaq5cf3knmosvtigjhw',NULL);
CREATE TABLE coupon_code_batches (
    id              INTEGER PRIMARY KEY,
    coupon_id       TEXT NOT NULL,
    created_by      TEXT NOT NULL,
    idempotency_key TEXT NOT NULL,
    code_count      INTEGER NOT NULL,
    UNIQUE (coupon_id, created_by, idempotency_key)
);
INSERT INTO coupon_code_batches VALUES(1,'72a6a4bnqfvbyvrkl5n5','admin','first',2);
CREATE TABLE coupon_codes (
    id         INTEGER NOT NULL,
    coupon_id  TEXT NOT NULL,
    code       TEXT NOT NULL UNIQUE,
    created_at INTEGER NOT NULL,
    PRIMARY KEY (coupon_id, id)
);
INSERT INTO coupon_codes VALUES(10000,'72a6a4bnqfvbyvrkl5n5','HDQKL597Y2XVL29H',1798903051390);
INSERT INTO coupon_codes VALUES(10001,'72a6a4bnqfvbyvrkl5n5','SMR69L4GPZYX797U',1798903051390);
CREATE TABLE coupon_adjustments (
    redemption_id   INTEGER NOT NULL REFERENCES coupon_redemptions (id),
    number          INTEGER NOT NULL,
    coupon_id       TEXT NOT NULL,
    idempotency_key TEXT NOT NULL,
    subtotal_minor  INTEGER NOT NULL,
    discount_minor  INTEGER NOT NULL,
    change_minor    INTEGER NOT NULL,
    adjusted_at     INTEGER NOT NULL,
    PRIMARY KEY (redemption_id, number),
    UNIQUE (redemption_id, idempotency_key)
);
INSERT INTO coupon_adjustments VALUES(2,1,'3uisgjsshkx2clrpu3f6','1',8000,800,-200,1798903051470);
INSERT INTO coupon_adjustments VALUES(2,2,'3uisgjsshkx2clrpu3f6','2',4000,400,-400,1798903051475);
CREATE TABLE coupon_order_refunds (
    user_id     TEXT NOT NULL,
    order_id    TEXT NOT NULL,
    refunded_at INTEGER NOT NULL,
    PRIMARY KEY (user_id, order_id)
);
INSERT INTO coupon_order_refunds VALUES('bob','barred',1798903051514);
CREATE TABLE article_counts (
    list     TEXT NOT NULL,
    name     TEXT NOT NULL,
    articles INTEGER NOT NULL,
    PRIMARY KEY (list, name)
);
INSERT INTO article_counts VALUES('present','',2);
INSERT INTO article_counts VALUES('poster','ann@example.com',1);
INSERT INTO article_counts VALUES('group','go',1);
INSERT INTO article_counts VALUES('removed','',1);
INSERT INTO article_counts VALUES('poster','erased-yljpjnkk6ovex2hcndhh',1);
CREATE TABLE bans (
    user_id   TEXT PRIMARY KEY,
    number    INTEGER NOT NULL UNIQUE,
    reason    TEXT NOT NULL,
    banned_at INTEGER NOT NULL,
    ends_at   INTEGER,
    by_admin  BOOLEAN NOT NULL
);
INSERT INTO bans VALUES('banned by an admin',1,'From 203.0.113.7',1798903051649,7258118400000,1);
INSERT INTO bans VALUES('banned by a moderator',2,'spam',1798903051659,NULL,0);
INSERT INTO bans VALUES('pardoned by an admin',5,'spam',1798903051664,0,0);
INSERT INTO bans VALUES('pardoned by a moderator',6,'spam',1798903051669,0,0);
CREATE TABLE erased_users (
    digest   TEXT PRIMARY KEY,
    number   INTEGER NOT NULL UNIQUE,
    stand_in TEXT -- the id that takes the user's place, kept only until the erasure is complete
);
INSERT INTO erased_users VALUES('bab3daf48791f6e0fea06a0df54c5723',7,NULL);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('ovation_migrations',13);
CREATE INDEX audit_entries_by_target ON audit_entries (target_id, id);
CREATE INDEX articles_hot ON articles (hot_score, id) WHERE removed_at IS NULL;
CREATE INDEX articles_top ON articles (votes, id) WHERE removed_at IS NULL;
CREATE INDEX articles_new ON articles (posted_at, id) WHERE removed_at IS NULL;
CREATE INDEX article_groups_by_article ON article_groups (article_id);
CREATE INDEX polls_listed ON polls (number) WHERE listed;
CREATE UNIQUE INDEX votes_once ON votes (voter_id, target_id, guest, slot);
CREATE INDEX votes_with_address ON votes (cast_at) WHERE address IS NOT NULL;
CREATE INDEX coupons_listed ON coupons (number) WHERE listed;
CREATE INDEX coupons_by_poll ON coupons (requires_poll_id, number) WHERE listed;
CREATE UNIQUE INDEX claims_once ON claims (user_id, coupon_id, slot);
CREATE INDEX claims_by_coupon ON claims (coupon_id, id);
CREATE UNIQUE INDEX redemptions_claim_once ON "coupon_redemptions" (claim_id) WHERE refunded_at IS NULL;
CREATE UNIQUE INDEX redemptions_order_once ON "coupon_redemptions" (user_id, order_id) WHERE refunded_at IS NULL;
CREATE INDEX redemptions_by_coupon ON "coupon_redemptions" (coupon_id, id);
CREATE INDEX articles_unsettled ON articles (voting_ends_at) WHERE NOT settled;
CREATE INDEX polls_unsettled ON polls (closes_at) WHERE NOT settled;
CREATE INDEX coupons_unsettled ON coupons (ends_at) WHERE NOT settled;
CREATE INDEX polls_by_stage ON polls (stage, number);
CREATE INDEX polls_listed_by_stage ON polls (stage, number) WHERE listed;
CREATE INDEX polls_scheduled ON polls (stage, opens_at) WHERE stage = 'SCHEDULED';
CREATE INDEX coupons_by_stage ON coupons (stage, number);
CREATE INDEX coupons_listed_by_stage ON coupons (stage, number) WHERE listed;
CREATE INDEX coupons_scheduled ON coupons (stage, starts_at) WHERE stage = 'SCHEDULED';
CREATE INDEX articles_poster_hot ON articles (poster, hot_score, id);
CREATE INDEX articles_poster_top ON articles (poster, votes, id);
CREATE INDEX articles_poster_new ON articles (poster, posted_at, id);
CREATE INDEX article_groups_hot ON article_groups (name, ranked_hot, article_id) WHERE ranked;
CREATE INDEX article_groups_top ON article_groups (name, ranked_top, article_id) WHERE ranked;
CREATE INDEX article_groups_new ON article_groups (name, ranked_new, article_id) WHERE ranked;
CREATE TRIGGER rank_new_group_row AFTER INSERT ON article_groups BEGIN
    UPDATE article_groups SET (ranked_hot, ranked_top, ranked_new, ranked) =
        (SELECT hot_score, votes, posted_at, removed_at IS NULL FROM articles WHERE id = NEW.article_id)
        WHERE name = NEW.name AND article_id = NEW.article_id;
END;
CREATE TRIGGER rerank_in_groups AFTER UPDATE OF votes, posted_at, removed_at ON articles WHEN NEW.group_names <> '[]' BEGIN
    UPDATE article_groups SET ranked_hot = NEW.hot_score, ranked_top = NEW.votes, ranked_new = NEW.posted_at, ranked = NEW.removed_at IS NULL
        WHERE article_id = NEW.id;
END;
CREATE INDEX polls_drafts ON polls (number) WHERE draft;
CREATE UNIQUE INDEX votes_key_once ON votes (voter_id, target_id, guest, idempotency_key)
    WHERE slot > 0 OR (idempotency_key <> '' AND (slot IS NULL OR replaces IS NOT NULL));
CREATE UNIQUE INDEX shows_by_code ON shows (code) WHERE removed_at IS NULL;
CREATE INDEX claims_due ON claims (releases_at) WHERE releases_at IS NOT NULL;
CREATE UNIQUE INDEX claims_code_once ON claims (single_use_code) WHERE single_use_code IS NOT NULL AND released_at IS NULL;
CREATE UNIQUE INDEX claims_key_once ON claims (user_id, coupon_id, idempotency_key) WHERE slot > 0 AND idempotency_key <> '';
CREATE UNIQUE INDEX claims_guest_once ON claims (coupon_id, guest_id, guest_slot) WHERE guest_id IS NOT NULL;
CREATE INDEX redemptions_by_order ON coupon_redemptions (order_id, user_id);
CREATE INDEX redemptions_by_time ON coupon_redemptions (redeemed_at);
CREATE INDEX redemptions_by_refund ON coupon_redemptions (refunded_at) WHERE refunded_at IS NOT NULL;
CREATE INDEX adjustments_by_time ON coupon_adjustments (adjusted_at);
CREATE INDEX articles_removed_hot ON articles (hot_score, id) WHERE removed_at IS NOT NULL;
CREATE INDEX articles_removed_top ON articles (votes, id) WHERE removed_at IS NOT NULL;
CREATE INDEX articles_removed_new ON articles (posted_at, id) WHERE removed_at IS NOT NULL;
CREATE INDEX articles_by_link ON articles (link_digest, posted_at, voting_ends_at);
CREATE INDEX article_counts_groups ON article_counts (list, articles DESC, name) WHERE list = 'group';
CREATE TRIGGER drop_empty_count AFTER UPDATE ON article_counts WHEN NEW.articles = 0 BEGIN
    DELETE FROM article_counts WHERE list = NEW.list AND name = NEW.name;
END;
CREATE TRIGGER count_new_article AFTER INSERT ON articles BEGIN
    INSERT INTO article_counts VALUES (CASE WHEN NEW.removed_at IS NULL THEN 'present' ELSE 'removed' END, '', 1)
        ON CONFLICT DO UPDATE SET articles = articles + 1;
    INSERT INTO article_counts SELECT 'poster', NEW.poster, 1 WHERE NEW.removed_at IS NULL
        ON CONFLICT DO UPDATE SET articles = articles + 1;
END;
CREATE TRIGGER count_changed_article AFTER UPDATE OF poster, removed_at ON articles BEGIN
    INSERT INTO article_counts
        SELECT CASE WHEN OLD.removed_at IS NULL THEN 'present' ELSE 'removed' END, '', -1
        UNION ALL SELECT CASE WHEN NEW.removed_at IS NULL THEN 'present' ELSE 'removed' END, '', 1
        UNION ALL SELECT 'poster', OLD.poster, -1 WHERE OLD.removed_at IS NULL
        UNION ALL SELECT 'poster', NEW.poster, 1 WHERE NEW.removed_at IS NULL
        ON CONFLICT DO UPDATE SET articles = articles + excluded.articles;
END;
CREATE TRIGGER count_changed_group_row AFTER UPDATE OF ranked ON article_groups WHEN COALESCE(OLD.ranked, false) <> NEW.ranked BEGIN
    INSERT INTO article_counts VALUES ('group', NEW.name, CASE WHEN NEW.ranked THEN 1 ELSE -1 END)
        ON CONFLICT DO UPDATE SET articles = articles + excluded.articles;
END;
CREATE TRIGGER count_deleted_group_row AFTER DELETE ON article_groups WHEN OLD.ranked BEGIN
    UPDATE article_counts SET articles = articles - 1 WHERE list = 'group' AND name = OLD.name;
END;
CREATE INDEX audit_entries_by_first ON audit_entries (first_id, id) WHERE first_id IS NOT NULL;
CREATE INDEX audit_entries_firsts ON audit_entries (id) WHERE first_id = id;
COMMIT;
