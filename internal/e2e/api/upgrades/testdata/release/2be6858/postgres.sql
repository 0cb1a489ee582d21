SELECT pg_catalog.set_config('search_path', '', false);
CREATE FUNCTION public.count_articles(in_list text, named text, change bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    total BIGINT;
BEGIN
    INSERT INTO article_counts AS counts VALUES (in_list, named, change)
        ON CONFLICT (list, name) DO UPDATE SET articles = counts.articles + change RETURNING articles INTO total;
    IF total = 0 THEN
        DELETE FROM article_counts WHERE list = in_list AND name = named;
    END IF;
END $$;
CREATE FUNCTION public.count_changed_article() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF (OLD.removed_at IS NULL) <> (NEW.removed_at IS NULL) THEN
        PERFORM count_articles('present', '', CASE WHEN NEW.removed_at IS NULL THEN 1 ELSE -1 END),
            count_articles('removed', '', CASE WHEN NEW.removed_at IS NULL THEN -1 ELSE 1 END);
    END IF;
    PERFORM count_articles('poster', OLD.poster, -1) WHERE OLD.removed_at IS NULL;
    PERFORM count_articles('poster', NEW.poster, 1) WHERE NEW.removed_at IS NULL;
    RETURN NULL;
END $$;
CREATE FUNCTION public.count_changed_group_row() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM count_articles('group', OLD.name, CASE WHEN OLD.ranked THEN -1 ELSE 1 END);
    RETURN NULL;
END $$;
CREATE FUNCTION public.count_new_articles() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO article_counts AS counts
        SELECT CASE WHEN removed_at IS NULL THEN 'present' ELSE 'removed' END, '', COUNT(*) FROM added GROUP BY 1
        UNION ALL SELECT 'poster', poster, COUNT(*) FROM added WHERE removed_at IS NULL GROUP BY poster
        ON CONFLICT (list, name) DO UPDATE SET articles = counts.articles + excluded.articles;
    RETURN NULL;
END $$;
CREATE FUNCTION public.count_new_group_rows() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO article_counts AS counts SELECT 'group', name, COUNT(*) FROM added WHERE ranked GROUP BY name
        ON CONFLICT (list, name) DO UPDATE SET articles = counts.articles + excluded.articles;
    RETURN NULL;
END $$;
CREATE FUNCTION public.rank_new_group_row() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    SELECT hot_score, votes, posted_at, removed_at IS NULL INTO NEW.ranked_hot, NEW.ranked_top, NEW.ranked_new, NEW.ranked
        FROM articles WHERE id = NEW.article_id;
    RETURN NEW;
END $$;
CREATE FUNCTION public.require_rows(matched bigint, wanted bigint) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF matched <> wanted THEN
        RAISE check_violation USING MESSAGE = format('an update matched %s rows, not %s', matched, wanted);
    END IF;
    RETURN true;
END $$;
CREATE FUNCTION public.rerank_in_groups() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE article_groups SET ranked_hot = NEW.hot_score, ranked_top = NEW.votes, ranked_new = NEW.posted_at, ranked = NEW.removed_at IS NULL
        WHERE article_id = NEW.id;
    RETURN NULL;
END $$;
CREATE TABLE public.article_counts (
    list text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    articles bigint NOT NULL
);
CREATE TABLE public.article_groups (
    name text NOT NULL COLLATE pg_catalog."C",
    article_id bigint NOT NULL,
    ranked_hot bigint,
    ranked_top bigint,
    ranked_new bigint,
    ranked boolean
);
CREATE TABLE public.articles (
    id bigint NOT NULL,
    title text NOT NULL,
    link text NOT NULL,
    link_digest text NOT NULL COLLATE pg_catalog."C",
    poster text NOT NULL COLLATE pg_catalog."C",
    poster_name text,
    group_names text NOT NULL,
    posted_at bigint NOT NULL,
    voting_ends_at bigint NOT NULL,
    removed_at bigint,
    votes bigint NOT NULL,
    hot_score bigint GENERATED ALWAYS AS (((posted_at / 1000) + (votes * 432))) STORED NOT NULL,
    settled boolean DEFAULT false NOT NULL,
    poster_pseudonym text,
    locked_by text,
    removed_by text,
    restored_by text,
    removal_reason text,
    imported_votes bigint DEFAULT 0 NOT NULL,
    CONSTRAINT articles_votes_check CHECK ((votes >= 0))
);
CREATE TABLE public.audit_entries (
    id bigint NOT NULL,
    at bigint NOT NULL,
    actor_id text NOT NULL COLLATE pg_catalog."C",
    action text NOT NULL,
    target_id text NOT NULL COLLATE pg_catalog."C",
    detail text NOT NULL,
    actor_name text,
    by_moderator boolean DEFAULT false NOT NULL,
    first_id bigint
);
CREATE SEQUENCE public.audit_entries_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.audit_entries_id_seq OWNED BY public.audit_entries.id;
CREATE TABLE public.bans (
    user_id text NOT NULL COLLATE pg_catalog."C",
    number bigint NOT NULL,
    reason text NOT NULL,
    banned_at bigint NOT NULL,
    ends_at bigint,
    by_admin boolean NOT NULL
);
CREATE TABLE public.claims (
    id bigint NOT NULL,
    coupon_id text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL COLLATE pg_catalog."C",
    slot integer NOT NULL,
    idempotency_key text NOT NULL COLLATE pg_catalog."C",
    guest_id text COLLATE pg_catalog."C",
    claimed_at bigint NOT NULL,
    releases_at bigint,
    released_at bigint,
    by_apply boolean DEFAULT false NOT NULL,
    single_use_code text COLLATE pg_catalog."C",
    guest_slot integer DEFAULT 0 NOT NULL
);
CREATE TABLE public.coupon_adjustments (
    redemption_id bigint NOT NULL,
    number integer NOT NULL,
    coupon_id text NOT NULL COLLATE pg_catalog."C",
    idempotency_key text NOT NULL COLLATE pg_catalog."C",
    subtotal_minor bigint NOT NULL,
    discount_minor bigint NOT NULL,
    change_minor bigint NOT NULL,
    adjusted_at bigint NOT NULL
);
CREATE TABLE public.coupon_code_batches (
    id bigint NOT NULL,
    coupon_id text NOT NULL COLLATE pg_catalog."C",
    created_by text NOT NULL COLLATE pg_catalog."C",
    idempotency_key text NOT NULL COLLATE pg_catalog."C",
    code_count integer NOT NULL
);
CREATE SEQUENCE public.coupon_code_batches_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.coupon_code_batches_id_seq OWNED BY public.coupon_code_batches.id;
CREATE TABLE public.coupon_codes (
    id bigint NOT NULL,
    coupon_id text NOT NULL COLLATE pg_catalog."C",
    code text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL
);
CREATE TABLE public.coupon_early_refunds (
    claim_id bigint NOT NULL,
    order_id text NOT NULL COLLATE pg_catalog."C",
    refunded_at bigint NOT NULL
);
CREATE TABLE public.coupon_order_refunds (
    user_id text NOT NULL COLLATE pg_catalog."C",
    order_id text NOT NULL COLLATE pg_catalog."C",
    refunded_at bigint NOT NULL
);
CREATE TABLE public.coupon_redemptions (
    id bigint NOT NULL,
    claim_id bigint NOT NULL,
    coupon_id text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL COLLATE pg_catalog."C",
    order_id text NOT NULL COLLATE pg_catalog."C",
    subtotal_minor bigint NOT NULL,
    discount_minor bigint NOT NULL,
    redeemed_at bigint NOT NULL,
    refunded_at bigint,
    adjustment_count integer DEFAULT 0 NOT NULL,
    first_subtotal_minor bigint,
    first_discount_minor bigint,
    CONSTRAINT redemptions_check CHECK (((0 <= discount_minor) AND (discount_minor <= subtotal_minor)))
);
CREATE TABLE public.coupons (
    id text NOT NULL COLLATE pg_catalog."C",
    number bigint NOT NULL,
    created_by text NOT NULL COLLATE pg_catalog."C",
    idempotency_key text COLLATE pg_catalog."C",
    input_digest text NOT NULL,
    code text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    currency text NOT NULL,
    decimals integer NOT NULL,
    amount_off_minor bigint,
    millionths_off bigint,
    cap_minor bigint,
    minimum_minor bigint,
    starts_at bigint NOT NULL,
    ends_at bigint NOT NULL,
    paused boolean NOT NULL,
    listed boolean NOT NULL,
    claims_per_user integer NOT NULL,
    allow_self_redeem boolean NOT NULL,
    requires_poll_id text COLLATE pg_catalog."C",
    total_count bigint NOT NULL,
    claimed_count bigint NOT NULL,
    used_count bigint NOT NULL,
    settled boolean DEFAULT false NOT NULL,
    started_at bigint,
    stage text GENERATED ALWAYS AS (
CASE
    WHEN settled THEN 'EXPIRED'::text
    WHEN paused THEN 'PAUSED'::text
    WHEN ((started_at IS NULL) OR (started_at <> starts_at)) THEN 'SCHEDULED'::text
    WHEN (claimed_count = total_count) THEN 'SOLD_OUT'::text
    ELSE 'ACTIVE'::text
END) STORED,
    claim_ttl_seconds integer,
    single_use_codes boolean DEFAULT false NOT NULL,
    released_count bigint DEFAULT 0 NOT NULL,
    CONSTRAINT coupons_amount_off_minor_check CHECK ((amount_off_minor > 0)),
    CONSTRAINT coupons_cap_minor_check CHECK ((cap_minor > 0)),
    CONSTRAINT coupons_check CHECK (((amount_off_minor IS NULL) <> (millionths_off IS NULL))),
    CONSTRAINT coupons_check1 CHECK ((starts_at < ends_at)),
    CONSTRAINT coupons_check2 CHECK (((0 <= used_count) AND (used_count <= claimed_count) AND (claimed_count <= total_count))),
    CONSTRAINT coupons_claims_per_user_check CHECK ((claims_per_user >= 1)),
    CONSTRAINT coupons_millionths_off_check CHECK (((millionths_off > 0) AND (millionths_off <= 1000000))),
    CONSTRAINT coupons_minimum_minor_check CHECK ((minimum_minor >= 0))
);
CREATE TABLE public.erased_users (
    digest text NOT NULL COLLATE pg_catalog."C",
    number bigint NOT NULL,
    stand_in text
);
CREATE TABLE public.installation (
    only_row integer NOT NULL,
    id text NOT NULL,
    ban_changes bigint DEFAULT 0 NOT NULL,
    erasure_key text,
    CONSTRAINT installation_only_row_check CHECK ((only_row = 1))
);
CREATE TABLE public.ovation_migration_lock (
    lock_id bigint NOT NULL,
    locked boolean DEFAULT false NOT NULL,
    locked_at timestamp with time zone,
    locked_by text,
    lease_expires_at timestamp with time zone,
    updated_at timestamp with time zone
);
CREATE TABLE public.ovation_migrations (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);
ALTER TABLE public.ovation_migrations ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.ovation_migrations_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.ovation_private_tables (
    relation oid NOT NULL,
    written_by bigint NOT NULL
);
CREATE TABLE public.partitions (
    partition_name text NOT NULL,
    generation text NOT NULL,
    "position" bigint NOT NULL,
    entry_id text NOT NULL,
    format integer DEFAULT 1 NOT NULL
);
CREATE TABLE public.polls (
    id text NOT NULL COLLATE pg_catalog."C",
    number bigint NOT NULL,
    created_by text NOT NULL COLLATE pg_catalog."C",
    idempotency_key text COLLATE pg_catalog."C",
    input_digest text NOT NULL,
    question text NOT NULL,
    options text NOT NULL,
    opens_at bigint NOT NULL,
    closes_at bigint,
    finalized_at bigint,
    max_choices integer NOT NULL,
    ballots_per_voter integer NOT NULL,
    allow_guests boolean NOT NULL,
    listed boolean NOT NULL,
    results_visibility text NOT NULL,
    option_votes text NOT NULL,
    ballot_count bigint NOT NULL,
    voter_count bigint NOT NULL,
    settled boolean DEFAULT false NOT NULL,
    started_at bigint,
    stage text GENERATED ALWAYS AS (
CASE
    WHEN (settled OR (finalized_at IS NOT NULL)) THEN 'CLOSED'::text
    WHEN (started_at = opens_at) THEN 'OPEN'::text
    ELSE 'SCHEDULED'::text
END) STORED,
    draft boolean DEFAULT false NOT NULL,
    removed_at bigint,
    allow_change boolean DEFAULT false NOT NULL,
    voter_list_id text,
    eligible_count integer,
    voided_count bigint DEFAULT 0 NOT NULL,
    CONSTRAINT polls_ballots_per_voter_check CHECK ((ballots_per_voter >= 1)),
    CONSTRAINT polls_check CHECK (((voter_count >= 0) AND (voter_count <= ballot_count))),
    CONSTRAINT polls_max_choices_check CHECK ((max_choices >= 1))
);
CREATE TABLE public.pseudonyms (
    user_id text NOT NULL COLLATE pg_catalog."C",
    pseudonym text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.recent_entries (
    partition_name text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    entry_id text NOT NULL
);
CREATE SEQUENCE public.redemptions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.redemptions_id_seq OWNED BY public.coupon_redemptions.id;
CREATE TABLE public.shows (
    id text NOT NULL COLLATE pg_catalog."C",
    number bigint NOT NULL,
    created_by text NOT NULL COLLATE pg_catalog."C",
    idempotency_key text COLLATE pg_catalog."C",
    input_digest text NOT NULL,
    code text NOT NULL COLLATE pg_catalog."C",
    title text NOT NULL,
    poll_ids text NOT NULL,
    current_poll_id text COLLATE pg_catalog."C",
    removed_at bigint
);
CREATE TABLE public.voter_lists (
    poll_id text NOT NULL COLLATE pg_catalog."C",
    list_id text NOT NULL,
    voter_ids text NOT NULL
);
CREATE TABLE public.votes (
    target_id text NOT NULL COLLATE pg_catalog."C",
    id bigint NOT NULL,
    voter_id text NOT NULL COLLATE pg_catalog."C",
    guest boolean NOT NULL,
    slot integer,
    option_ids text NOT NULL,
    idempotency_key text NOT NULL COLLATE pg_catalog."C",
    address bytea,
    cast_at bigint NOT NULL,
    status text NOT NULL,
    void_reason text,
    void_id bigint,
    replaces bigint,
    CONSTRAINT votes_address_check CHECK ((length(address) = 16)),
    CONSTRAINT votes_check CHECK (((slot IS NULL) = (status = 'WITHDRAWN'::text))),
    CONSTRAINT votes_status_check CHECK ((status = ANY (ARRAY['COUNTED'::text, 'WITHDRAWN'::text, 'VOIDED'::text])))
);
ALTER TABLE ONLY public.audit_entries ALTER COLUMN id SET DEFAULT nextval('public.audit_entries_id_seq'::regclass);
ALTER TABLE ONLY public.coupon_code_batches ALTER COLUMN id SET DEFAULT nextval('public.coupon_code_batches_id_seq'::regclass);
ALTER TABLE ONLY public.coupon_redemptions ALTER COLUMN id SET DEFAULT nextval('public.redemptions_id_seq'::regclass);
INSERT INTO public.article_counts VALUES ('poster', 'ann@example.com', 1);
INSERT INTO public.article_counts VALUES ('group', 'go', 1);
INSERT INTO public.article_counts VALUES ('removed', '', 1);
INSERT INTO public.article_counts VALUES ('present', '', 2);
INSERT INTO public.article_counts VALUES ('poster', 'erased-d5fxiwaccvskcyiibshv', 1);
INSERT INTO public.article_groups VALUES ('go', 1, 1798904347, 3, 1798903051449, true);
INSERT INTO public.articles VALUES (2, 'A title', 'https://example.com/VDTC3XK3NP3VPGYTT53QZ3ETOD', '2cda2d2a402413ad70c1886159db4874', 'alice', NULL, '[]', 1798903051575, 2114263051575, 1798903051584, 1, DEFAULT, true, NULL, NULL, 'MODERATOR', NULL, 'Spam', 0);
INSERT INTO public.articles VALUES (1, 'Locked', 'https://example.com/YB7QFYUNGSWGWBCVVNC2OMPKLC', '729e3809d852397adc96ccad59b8db11', 'ann@example.com', NULL, '["go"]', 1798903051449, 2114263051449, NULL, 3, DEFAULT, false, 'poster-6fri4yyvz2a6x7qlc4wd', 'MODERATOR', NULL, NULL, NULL, 0);
INSERT INTO public.articles VALUES (3, 'A title', 'https://example.com/M6B3F5Q6FYFURXYQODIZJY6ELC', '95602f7373540c0875f9e9f029a6edd2', 'erased-d5fxiwaccvskcyiibshv', NULL, '[]', 1798903051600, 2114263051600, NULL, 1, DEFAULT, false, NULL, NULL, NULL, NULL, NULL, 0);
INSERT INTO public.audit_entries VALUES (1, 1798903051541, 'mod', 'articleUpdate', '1', '{"title":"Locked"}', NULL, true, NULL);
INSERT INTO public.audit_entries VALUES (2, 1798903051584, 'mod', 'articleRemove', '2', '{"reason":"Spam"}', NULL, true, NULL);
INSERT INTO public.audit_entries VALUES (3, 1798903051617, 'admin', 'pollCreate', 'pln63bsx5srjnszjeyut', '{"question":"listed","options":[{"label":"A"},{"label":"B"},{"label":"Abstain","canWin":false}],"maxChoices":1,"ballotsPerVoter":1,"allowGuests":false,"listed":false,"resultsVisibility":"ALWAYS","allowChange":true,"voterIds":["bob","ring","late\u003c\u0026\u003e","banned by a moderator","banned by an admin"]}', NULL, false, NULL);
INSERT INTO public.audit_entries VALUES (5, 1798903051657, 'admin', 'pollCreate', 'xzschhc3u4mvxzuppi73', '{"question":"draft","options":[{"label":"A"},{"label":"B"},{"label":"C"}],"maxChoices":1,"ballotsPerVoter":1,"allowGuests":false,"listed":false,"resultsVisibility":"ALWAYS","draft":true}', NULL, false, NULL);
INSERT INTO public.audit_entries VALUES (6, 1798903051728, 'admin', 'showCreate', 'f25eizn62moulckhtvfu', '{"title":"A gala","code":"GALA","pollIds":["pln63bsx5srjnszjeyut","xzschhc3u4mvxzuppi73"]}', NULL, false, NULL);
INSERT INTO public.audit_entries VALUES (7, 1798903051739, 'admin', 'showPresent', 'f25eizn62moulckhtvfu', '{"pollId":"pln63bsx5srjnszjeyut"}', NULL, false, NULL);
INSERT INTO public.audit_entries VALUES (8, 1798903051747, 'admin', 'pollCreate', 'hf36acgij2ts5aghaqrg', '{"question":"Which?","options":[{"label":"A"},{"label":"B"},{"label":"C"}],"maxChoices":1,"ballotsPerVoter":1,"allowGuests":false,"listed":false,"resultsVisibility":"ALWAYS"}', NULL, false, NULL);
INSERT INTO public.audit_entries VALUES (9, 1798903051756, 'admin', 'pollRemove', 'hf36acgij2ts5aghaqrg', '{}', NULL, false, NULL);
INSERT INTO public.audit_entries VALUES (10, 1798903051770, 'admin', 'couponCreate', '4qshxaamluql272nezby', '{"name":"single-use","currency":"USD","amountOff":"10.00","endsAt":"2200-01-01T00:00:00Z","totalCount":100,"claimsPerUser":1,"allowSelfRedeem":false,"listed":false,"singleUseCodes":true}', NULL, false, NULL);
INSERT INTO public.audit_entries VALUES (11, 1798903051792, 'admin', 'couponCodesCreate', '4qshxaamluql272nezby', '{"count":2}', NULL, false, NULL);
INSERT INTO public.audit_entries VALUES (12, 1798903051834, 'admin', 'couponCreate', '5ts5jnts5iamy6kzc7dt', '{"name":"shop","code":"SHOP","currency":"USD","percentOff":"10.0000","endsAt":"2200-01-01T00:00:00Z","totalCount":100,"claimsPerUser":3,"allowSelfRedeem":false,"listed":false,"claimTtlSeconds":86400}', NULL, false, NULL);
INSERT INTO public.audit_entries VALUES (13, 1798903052000, 'mod', 'votesVoid', '1', '{"filter":{"articleId":"1","voterIds":["voided"]},"atMost":100000,"reason":"bots","count":1}', NULL, true, NULL);
INSERT INTO public.audit_entries VALUES (14, 1798903052018, 'admin', 'votesVoid', '1', '{"filter":{"voterIds":["ring"]},"atMost":100000,"reason":"A ring","count":1}', NULL, false, 14);
INSERT INTO public.audit_entries VALUES (15, 1798903052095, 'admin', 'votesVoid', 'pln63bsx5srjnszjeyut', '{"filter":{"voterIds":["ring"]},"atMost":100000,"reason":"A ring","count":1}', NULL, false, 14);
INSERT INTO public.audit_entries VALUES (16, 1798903052116, 'admin', 'userBan', 'banned by an admin', '{"reason":"From 203.0.113.7","until":"2200-01-01T00:00:00Z"}', NULL, false, NULL);
INSERT INTO public.audit_entries VALUES (17, 1798903052126, 'mod', 'userBan', 'banned by a moderator', '{"reason":"spam"}', NULL, true, NULL);
INSERT INTO public.audit_entries VALUES (18, 1798903052135, 'mod', 'userBan', 'pardoned by an admin', '{"reason":"spam"}', NULL, true, NULL);
INSERT INTO public.audit_entries VALUES (19, 1798903052144, 'mod', 'userBan', 'pardoned by a moderator', '{"reason":"spam"}', NULL, true, NULL);
INSERT INTO public.audit_entries VALUES (20, 1798903052149, 'admin', 'userUnban', 'pardoned by an admin', '{}', NULL, false, NULL);
INSERT INTO public.audit_entries VALUES (21, 1798903052153, 'mod', 'userUnban', 'pardoned by a moderator', '{}', NULL, true, NULL);
INSERT INTO public.audit_entries VALUES (22, 1798903052160, 'admin', 'userErase', 'erased-d5fxiwaccvskcyiibshv', '{}', NULL, false, NULL);
INSERT INTO public.audit_entries VALUES (4, 1798903051643, 'admin', 'pollCreate', 'xlti5guvwcgsuz5uvg3l', '{"question":"with a leaver","options":[{"label":"A"},{"label":"B"},{"label":"C"}],"maxChoices":1,"ballotsPerVoter":1,"allowGuests":false,"listed":false,"resultsVisibility":"ALWAYS","voterIds":["bob","erased-d5fxiwaccvskcyiibshv"]}', NULL, false, NULL);
INSERT INTO public.bans VALUES ('banned by an admin', 1, 'From 203.0.113.7', 1798903052114, 7258118400000, true);
INSERT INTO public.bans VALUES ('banned by a moderator', 2, 'spam', 1798903052125, NULL, false);
INSERT INTO public.bans VALUES ('pardoned by an admin', 5, 'spam', 1798903052133, 0, false);
INSERT INTO public.bans VALUES ('pardoned by a moderator', 6, 'spam', 1798903052144, 0, false);
INSERT INTO public.claims VALUES (20003, '4qshxaamluql272nezby', 'bob', 0, '', NULL, 1798903051809, NULL, NULL, true, 'C3X95KRY8UPXBTAM', 0);
INSERT INTO public.claims VALUES (40003, '5ts5jnts5iamy6kzc7dt', 'bob', 1, '', NULL, 1798903051850, NULL, NULL, true, NULL, 0);
INSERT INTO public.claims VALUES (50003, '5ts5jnts5iamy6kzc7dt', 'bob', 2, '', NULL, 1798903051908, NULL, 1798903051927, true, NULL, 0);
INSERT INTO public.claims VALUES (70003, '5ts5jnts5iamy6kzc7dt', 'erased-d5fxiwaccvskcyiibshv', 1, '', NULL, 1798903051964, NULL, NULL, true, NULL, 0);
INSERT INTO public.coupon_adjustments VALUES (2, 1, '5ts5jnts5iamy6kzc7dt', '1', 8000, 800, -200, 1798903051865);
INSERT INTO public.coupon_adjustments VALUES (2, 2, '5ts5jnts5iamy6kzc7dt', '2', 4000, 400, -400, 1798903051888);
INSERT INTO public.coupon_code_batches VALUES (1, '4qshxaamluql272nezby', 'admin', 'first', 2);
INSERT INTO public.coupon_codes VALUES (10000, '4qshxaamluql272nezby', 'C3X95KRY8UPXBTAM', 1798903051792);
INSERT INTO public.coupon_codes VALUES (10001, '4qshxaamluql272nezby', 'VWVGQN2EDLF5B3VW', 1798903051792);
INSERT INTO public.coupon_order_refunds VALUES ('bob', 'barred', 1798903051947);
INSERT INTO public.coupon_redemptions VALUES (1, 20003, '4qshxaamluql272nezby', 'bob', 'with a code', 10000, 1000, 1798903051809, NULL, 0, NULL, NULL);
INSERT INTO public.coupon_redemptions VALUES (2, 40003, '5ts5jnts5iamy6kzc7dt', 'bob', 'adjusted', 4000, 400, 1798903051850, NULL, 2, 10000, 1000);
INSERT INTO public.coupon_redemptions VALUES (3, 50003, '5ts5jnts5iamy6kzc7dt', 'bob', 'refunded', 10000, 1000, 1798903051908, 1798903051927, 0, NULL, NULL);
INSERT INTO public.coupon_redemptions VALUES (4, 70003, '5ts5jnts5iamy6kzc7dt', 'erased-d5fxiwaccvskcyiibshv', 'erased-d5fxiwaccvskcyiibshv-1', 10000, 1000, 1798903051964, NULL, 0, NULL, NULL);
INSERT INTO public.coupons VALUES ('4qshxaamluql272nezby', 1798903051770, 'admin', 'single-use', 'bf1295541517192290615c66d60155b5a8e10b40a265f9c361bb3b6fff92ca91', 'SNVHKRBBQS7Z', 'single-use', 'USD', 2, 1000, NULL, NULL, NULL, 1798903051770, 7258118400000, false, false, 1, false, NULL, 100, 1, 1, false, NULL, DEFAULT, NULL, true, 0);
INSERT INTO public.coupons VALUES ('5ts5jnts5iamy6kzc7dt', 1798903051834, 'admin', 'shop', 'faa2757747d7facb315bead9564533cd0c2ef294ae1f599ea372335ba2af5720', 'SHOP', 'shop', 'USD', 2, NULL, 100000, NULL, NULL, 1798903051834, 7258118400000, false, false, 3, false, NULL, 100, 2, 2, false, NULL, DEFAULT, 86400, false, 1);
INSERT INTO public.erased_users VALUES ('4ec45c3333d4ed30d4c5926993c1e8cb', 7, NULL);
INSERT INTO public.installation VALUES (1, '4bk7q7vlbspi25fz4xfh', 7, '6IQFIDHLGQKODI3U7BWFU6BZYY');
INSERT INTO public.ovation_migration_lock VALUES (4097083626, false, NULL, NULL, NULL, '2027-01-02 15:17:31.127534+00');
INSERT INTO public.ovation_migrations VALUES (1, 0, true, '2027-01-02 15:17:30.774792');
INSERT INTO public.ovation_migrations VALUES (2, 1, true, '2027-01-02 15:17:30.811357');
INSERT INTO public.ovation_migrations VALUES (3, 2, true, '2027-01-02 15:17:30.82774');
INSERT INTO public.ovation_migrations VALUES (4, 3, true, '2027-01-02 15:17:30.876823');
INSERT INTO public.ovation_migrations VALUES (5, 4, true, '2027-01-02 15:17:30.974194');
INSERT INTO public.ovation_migrations VALUES (6, 5, true, '2027-01-02 15:17:30.974752');
INSERT INTO public.ovation_migrations VALUES (7, 6, true, '2027-01-02 15:17:31.027786');
INSERT INTO public.ovation_migrations VALUES (8, 7, true, '2027-01-02 15:17:31.032165');
INSERT INTO public.ovation_migrations VALUES (9, 8, true, '2027-01-02 15:17:31.033504');
INSERT INTO public.ovation_migrations VALUES (10, 9, true, '2027-01-02 15:17:31.048188');
INSERT INTO public.ovation_migrations VALUES (11, 10, true, '2027-01-02 15:17:31.05281');
INSERT INTO public.ovation_migrations VALUES (12, 11, true, '2027-01-02 15:17:31.086586');
INSERT INTO public.ovation_migrations VALUES (13, 12, true, '2027-01-02 15:17:31.110399');
INSERT INTO public.ovation_private_tables VALUES (17057, 791);
INSERT INTO public.ovation_private_tables VALUES (17096, 791);
INSERT INTO public.ovation_private_tables VALUES (16800, 791);
INSERT INTO public.ovation_private_tables VALUES (16784, 791);
INSERT INTO public.ovation_private_tables VALUES (16907, 791);
INSERT INTO public.ovation_private_tables VALUES (17024, 791);
INSERT INTO public.ovation_private_tables VALUES (17081, 791);
INSERT INTO public.ovation_private_tables VALUES (16824, 791);
INSERT INTO public.ovation_private_tables VALUES (16778, 791);
INSERT INTO public.ovation_private_tables VALUES (17127, 791);
INSERT INTO public.ovation_private_tables VALUES (17011, 791);
INSERT INTO public.ovation_private_tables VALUES (16814, 791);
INSERT INTO public.ovation_private_tables VALUES (16838, 791);
INSERT INTO public.ovation_private_tables VALUES (17136, 791);
INSERT INTO public.ovation_private_tables VALUES (16957, 791);
INSERT INTO public.ovation_private_tables VALUES (17058, 791);
INSERT INTO public.ovation_private_tables VALUES (16879, 791);
INSERT INTO public.ovation_private_tables VALUES (16815, 791);
INSERT INTO public.ovation_private_tables VALUES (16792, 791);
INSERT INTO public.ovation_private_tables VALUES (17108, 791);
INSERT INTO public.ovation_private_tables VALUES (16851, 791);
INSERT INTO public.ovation_private_tables VALUES (16777, 791);
INSERT INTO public.ovation_private_tables VALUES (17068, 791);
INSERT INTO public.ovation_private_tables VALUES (16918, 791);
INSERT INTO public.ovation_private_tables VALUES (17037, 791);
INSERT INTO public.ovation_private_tables VALUES (16944, 791);
INSERT INTO public.ovation_private_tables VALUES (17148, 791);
INSERT INTO public.ovation_private_tables VALUES (16866, 791);
INSERT INTO public.ovation_private_tables VALUES (16919, 791);
INSERT INTO public.partitions VALUES ('poll', 'qujqvsvmm3effeoqjf33', 13, 'x3fyuvoujubtrhyzxhjw', 4);
INSERT INTO public.partitions VALUES ('article', 'znq7wwcxinppgecdlxsk', 11, 'l7bp5ddkmplsatl4dvlb', 4);
INSERT INTO public.partitions VALUES ('coupon', 'rfg6qha2lpcvpa3jpuuq', 7, 'kzkyblrhvyxtfye2dirs', 4);
INSERT INTO public.polls VALUES ('xzschhc3u4mvxzuppi73', 1798903051657, 'admin', 'draft', 'c208227476a8f21f2616b42570055d8eb7fee57013b4a8645bffea6dd9e38515', 'draft', '[{"id":"pcfig2eapyzyrgkesup4","label":"A"},{"id":"767trgrnn7sdysa6wppr","label":"B"},{"id":"6x6xcr4br2cknod2q7qc","label":"C"}]', 1798903051657, NULL, NULL, 1, 1, false, false, 'ALWAYS', '[0,0,0]', 0, 0, false, NULL, DEFAULT, true, NULL, false, NULL, NULL, 0);
INSERT INTO public.polls VALUES ('hf36acgij2ts5aghaqrg', 1798903051747, 'admin', NULL, '81bb53939f03c782c521fa511251d6b2cd66b3cb105c99b029efd4fadf17fff6', 'Which?', '[{"id":"qu5ddtwvbkvweg2of2jq","label":"A"},{"id":"6jifwdbsgcy2qhxlhrk5","label":"B"},{"id":"nhib34wrnwhm2n76hjeq","label":"C"}]', 1798903051747, 1798903051756, NULL, 1, 1, false, false, 'ALWAYS', '[0,0,0]', 0, 0, true, NULL, DEFAULT, false, 1798903051756, false, NULL, NULL, 0);
INSERT INTO public.polls VALUES ('pln63bsx5srjnszjeyut', 1798903051617, 'admin', 'listed', 'ffa1877b008162090209ab72bd1e22ce76ac7aab0a3c2ed682bf4961e8c874a2', 'listed', '[{"id":"fparj6hwbcmitegsrvxm","label":"A"},{"id":"x4nlh7dp6ay2nd3lkqvz","label":"B"},{"id":"hedv3twpn2hwdbhurhqz","label":"Abstain","cannotWin":true}]', 1798903051617, NULL, NULL, 1, 1, false, false, 'ALWAYS', '[0,1,0]', 1, 1, false, NULL, DEFAULT, false, NULL, true, '5eioqex62jq2t2a2dnb4', 5, 1);
INSERT INTO public.polls VALUES ('xlti5guvwcgsuz5uvg3l', 1798903051643, 'admin', 'with a leaver', 'erased', 'with a leaver', '[{"id":"bbltshbrrjds4m26t6bf","label":"A"},{"id":"ukhwlg6mhyepncb7pndi","label":"B"},{"id":"qsa2yx4lwun2vbhis3sj","label":"C"}]', 1798903051643, NULL, NULL, 1, 1, false, false, 'ALWAYS', '[1,0,0]', 1, 1, false, NULL, DEFAULT, false, NULL, false, 'ukvfnfepaavg2swkf32r', 2, 0);
INSERT INTO public.pseudonyms VALUES ('ann@example.com', 'poster-6fri4yyvz2a6x7qlc4wd');
INSERT INTO public.recent_entries VALUES ('article', 1, 'ed1a2663d40cf37cde4827d9');
INSERT INTO public.recent_entries VALUES ('article', 2, '4d436b01ed82daa5ac27fbc0');
INSERT INTO public.recent_entries VALUES ('article', 3, '586031c30a64a907a9f8892d');
INSERT INTO public.recent_entries VALUES ('article', 4, 'c5295dc2cfa84b741214decd');
INSERT INTO public.recent_entries VALUES ('article', 5, 'fc01e4009adf0440de94b75a');
INSERT INTO public.recent_entries VALUES ('article', 6, 'b2d154e2c60ce05a16a6ce37');
INSERT INTO public.recent_entries VALUES ('article', 7, '56af9bc6edbdf777cad55b87');
INSERT INTO public.recent_entries VALUES ('article', 8, 'cdfcfd129375b98d24983e93');
INSERT INTO public.recent_entries VALUES ('article', 9, 'd6c949c868ca533fc23d59ee');
INSERT INTO public.recent_entries VALUES ('poll', 1, '979e8c25b6fdfefc2bc83605');
INSERT INTO public.recent_entries VALUES ('poll', 2, '3cf0d1fa5e3840b8174aa0b2');
INSERT INTO public.recent_entries VALUES ('poll', 3, '144f08a1959d51cf9b58cda8');
INSERT INTO public.recent_entries VALUES ('poll', 4, '79246f441e569c54be64d7d1');
INSERT INTO public.recent_entries VALUES ('poll', 5, 'e7a6020ab322846c0d7ff2a1');
INSERT INTO public.recent_entries VALUES ('poll', 6, 'c8d49c81e5debcb8b156d82e');
INSERT INTO public.recent_entries VALUES ('poll', 7, '47f5d3652638cc0f68d60b1c');
INSERT INTO public.recent_entries VALUES ('poll', 8, '43b4fbda8ef849afeb95d490');
INSERT INTO public.recent_entries VALUES ('poll', 9, '7ef7c2e9116ec2700f047c90');
INSERT INTO public.recent_entries VALUES ('poll', 10, 'acbab1ec4d93f8f696d4843f');
INSERT INTO public.recent_entries VALUES ('poll', 11, '961b71a0f6a3fe6536dcc1fc');
INSERT INTO public.recent_entries VALUES ('coupon', 1, 'f21e0b5fc5f7e01d1128fee1');
INSERT INTO public.recent_entries VALUES ('coupon', 2, '916ea0b5fa584035d2ae1959');
INSERT INTO public.recent_entries VALUES ('coupon', 3, '08176608072ffd55a8fb020c');
INSERT INTO public.recent_entries VALUES ('coupon', 4, '20b3bae89d1668b49a2224cf');
INSERT INTO public.recent_entries VALUES ('coupon', 5, 'ceda5782b55d6502b7d8cfeb');
INSERT INTO public.recent_entries VALUES ('coupon', 6, 'bd041b38d9de9cabd318850b');
INSERT INTO public.recent_entries VALUES ('coupon', 7, '2b90d0f5fe09f019a00bd63c');
INSERT INTO public.recent_entries VALUES ('article', 10, 'f1f60c87ccde21ba84dde3c4');
INSERT INTO public.recent_entries VALUES ('article', 11, '9dc11b7f2aff984b25adcaca');
INSERT INTO public.recent_entries VALUES ('poll', 12, 'ff1fa9e453f05485727221c2');
INSERT INTO public.recent_entries VALUES ('poll', 13, 'e735426f6f085c542b698c32');
INSERT INTO public.shows VALUES ('f25eizn62moulckhtvfu', 1798903051728, 'admin', 'gala', '5cc788efba984a9e45aeafafe11a9aae1d01669196e40243a00e1928edc0e65d', 'GALA', 'A gala', '["pln63bsx5srjnszjeyut","xzschhc3u4mvxzuppi73"]', 'pln63bsx5srjnszjeyut', NULL);
INSERT INTO public.voter_lists VALUES ('pln63bsx5srjnszjeyut', '5eioqex62jq2t2a2dnb4', '["bob","ring","late\u003c\u0026\u003e","banned by a moderator","banned by an admin"]');
INSERT INTO public.voter_lists VALUES ('xlti5guvwcgsuz5uvg3l', 'ukvfnfepaavg2swkf32r', '["bob","erased-d5fxiwaccvskcyiibshv"]');
INSERT INTO public.votes VALUES ('1', 10001, 'ann@example.com', false, 0, '', '', '\x00000000000000000000ffff7f000001', 1798903051449, 'COUNTED', NULL, NULL, NULL);
INSERT INTO public.votes VALUES ('1', 20001, 'bob', false, 0, '', '', '\x00000000000000000000ffff7f000001', 1798903051506, 'COUNTED', NULL, NULL, NULL);
INSERT INTO public.votes VALUES ('2', 70001, 'alice', false, 0, '', '', '\x00000000000000000000ffff7f000001', 1798903051575, 'COUNTED', NULL, NULL, NULL);
INSERT INTO public.votes VALUES ('pln63bsx5srjnszjeyut', 50002, 'bob', false, NULL, 'fparj6hwbcmitegsrvxm', 'first', '\x00000000000000000000ffff7f000001', 1798903051672, 'WITHDRAWN', NULL, NULL, NULL);
INSERT INTO public.votes VALUES ('pln63bsx5srjnszjeyut', 60002, 'bob', false, 0, 'x4nlh7dp6ay2nd3lkqvz', 'second', '\x00000000000000000000ffff7f000001', 1798903051691, 'COUNTED', NULL, NULL, 50002);
INSERT INTO public.votes VALUES ('1', 30001, 'voided', false, 0, '', '', '\x00000000000000000000ffff7f000001', 1798903051522, 'VOIDED', 'bots', 13, NULL);
INSERT INTO public.votes VALUES ('1', 40001, 'ring', false, 0, '', '', '\x00000000000000000000ffff7f000001', 1798903051526, 'VOIDED', 'A ring', 14, NULL);
INSERT INTO public.votes VALUES ('pln63bsx5srjnszjeyut', 70002, 'ring', false, 0, 'fparj6hwbcmitegsrvxm', '', '\x00000000000000000000ffff7f000001', 1798903051705, 'VOIDED', 'A ring', 15, NULL);
INSERT INTO public.votes VALUES ('xlti5guvwcgsuz5uvg3l', 90002, 'erased-d5fxiwaccvskcyiibshv', false, 0, 'bbltshbrrjds4m26t6bf', 'erased-d5fxiwaccvskcyiibshv/1', NULL, 1798903051719, 'COUNTED', NULL, NULL, NULL);
INSERT INTO public.votes VALUES ('1', 50001, 'erased-d5fxiwaccvskcyiibshv', false, 0, '', '', NULL, 1798903051530, 'COUNTED', NULL, NULL, NULL);
INSERT INTO public.votes VALUES ('3', 90001, 'erased-d5fxiwaccvskcyiibshv', false, 0, '', '', NULL, 1798903051600, 'COUNTED', NULL, NULL, NULL);
SELECT pg_catalog.setval('public.audit_entries_id_seq', 22, true);
SELECT pg_catalog.setval('public.coupon_code_batches_id_seq', 1, true);
SELECT pg_catalog.setval('public.ovation_migrations_id_seq', 13, true);
SELECT pg_catalog.setval('public.redemptions_id_seq', 4, true);
ALTER TABLE ONLY public.article_counts
    ADD CONSTRAINT article_counts_pkey PRIMARY KEY (list, name);
ALTER TABLE ONLY public.article_groups
    ADD CONSTRAINT article_groups_pkey PRIMARY KEY (name, article_id);
ALTER TABLE ONLY public.articles
    ADD CONSTRAINT articles_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.audit_entries
    ADD CONSTRAINT audit_entries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.bans
    ADD CONSTRAINT bans_number_key UNIQUE (number);
ALTER TABLE ONLY public.bans
    ADD CONSTRAINT bans_pkey PRIMARY KEY (user_id);
ALTER TABLE ONLY public.partitions
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (partition_name);
ALTER TABLE ONLY public.claims
    ADD CONSTRAINT claims_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.coupon_adjustments
    ADD CONSTRAINT coupon_adjustments_pkey PRIMARY KEY (redemption_id, number);
ALTER TABLE ONLY public.coupon_adjustments
    ADD CONSTRAINT coupon_adjustments_redemption_id_idempotency_key_key UNIQUE (redemption_id, idempotency_key);
ALTER TABLE ONLY public.coupon_code_batches
    ADD CONSTRAINT coupon_code_batches_coupon_id_created_by_idempotency_key_key UNIQUE (coupon_id, created_by, idempotency_key);
ALTER TABLE ONLY public.coupon_code_batches
    ADD CONSTRAINT coupon_code_batches_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.coupon_codes
    ADD CONSTRAINT coupon_codes_code_key UNIQUE (code);
ALTER TABLE ONLY public.coupon_codes
    ADD CONSTRAINT coupon_codes_pkey PRIMARY KEY (coupon_id, id);
ALTER TABLE ONLY public.coupon_order_refunds
    ADD CONSTRAINT coupon_order_refunds_pkey PRIMARY KEY (user_id, order_id);
ALTER TABLE ONLY public.coupons
    ADD CONSTRAINT coupons_code_key UNIQUE (code);
ALTER TABLE ONLY public.coupons
    ADD CONSTRAINT coupons_created_by_idempotency_key_key UNIQUE (created_by, idempotency_key);
ALTER TABLE ONLY public.coupons
    ADD CONSTRAINT coupons_number_key UNIQUE (number);
ALTER TABLE ONLY public.coupons
    ADD CONSTRAINT coupons_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.coupon_early_refunds
    ADD CONSTRAINT early_refunds_pkey PRIMARY KEY (claim_id, order_id);
ALTER TABLE ONLY public.erased_users
    ADD CONSTRAINT erased_users_number_key UNIQUE (number);
ALTER TABLE ONLY public.erased_users
    ADD CONSTRAINT erased_users_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY public.installation
    ADD CONSTRAINT installation_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY public.ovation_migration_lock
    ADD CONSTRAINT ovation_migration_lock_pkey PRIMARY KEY (lock_id);
ALTER TABLE ONLY public.ovation_migrations
    ADD CONSTRAINT ovation_migrations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.ovation_private_tables
    ADD CONSTRAINT ovation_private_tables_pkey PRIMARY KEY (relation);
ALTER TABLE ONLY public.polls
    ADD CONSTRAINT polls_created_by_idempotency_key_key UNIQUE (created_by, idempotency_key);
ALTER TABLE ONLY public.polls
    ADD CONSTRAINT polls_number_key UNIQUE (number);
ALTER TABLE ONLY public.polls
    ADD CONSTRAINT polls_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.pseudonyms
    ADD CONSTRAINT pseudonyms_pkey PRIMARY KEY (user_id);
ALTER TABLE ONLY public.pseudonyms
    ADD CONSTRAINT pseudonyms_pseudonym_key UNIQUE (pseudonym);
ALTER TABLE ONLY public.recent_entries
    ADD CONSTRAINT recent_entries_pkey PRIMARY KEY (partition_name, "position");
ALTER TABLE ONLY public.coupon_redemptions
    ADD CONSTRAINT redemptions_claim_id_order_id_key UNIQUE (claim_id, order_id);
ALTER TABLE ONLY public.coupon_redemptions
    ADD CONSTRAINT redemptions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.shows
    ADD CONSTRAINT shows_created_by_idempotency_key_key UNIQUE (created_by, idempotency_key);
ALTER TABLE ONLY public.shows
    ADD CONSTRAINT shows_number_key UNIQUE (number);
ALTER TABLE ONLY public.shows
    ADD CONSTRAINT shows_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.voter_lists
    ADD CONSTRAINT voter_lists_pkey PRIMARY KEY (poll_id);
ALTER TABLE ONLY public.votes
    ADD CONSTRAINT votes_pkey PRIMARY KEY (target_id, id);
CREATE INDEX adjustments_by_time ON public.coupon_adjustments USING btree (adjusted_at);
CREATE INDEX article_counts_groups ON public.article_counts USING btree (articles DESC, name) WHERE (list = 'group'::text);
CREATE INDEX article_groups_by_article ON public.article_groups USING btree (article_id);
CREATE INDEX article_groups_hot ON public.article_groups USING btree (name, ranked_hot, article_id) WHERE ranked;
CREATE INDEX article_groups_new ON public.article_groups USING btree (name, ranked_new, article_id) WHERE ranked;
CREATE INDEX article_groups_top ON public.article_groups USING btree (name, ranked_top, article_id) WHERE ranked;
CREATE INDEX articles_by_link ON public.articles USING btree (link_digest, posted_at, voting_ends_at);
CREATE INDEX articles_hot ON public.articles USING btree (hot_score, id) WHERE (removed_at IS NULL);
CREATE INDEX articles_new ON public.articles USING btree (posted_at, id) WHERE (removed_at IS NULL);
CREATE INDEX articles_poster_hot ON public.articles USING btree (poster, hot_score, id);
CREATE INDEX articles_poster_new ON public.articles USING btree (poster, posted_at, id);
CREATE INDEX articles_poster_top ON public.articles USING btree (poster, votes, id);
CREATE INDEX articles_removed_hot ON public.articles USING btree (hot_score, id) WHERE (removed_at IS NOT NULL);
CREATE INDEX articles_removed_new ON public.articles USING btree (posted_at, id) WHERE (removed_at IS NOT NULL);
CREATE INDEX articles_removed_top ON public.articles USING btree (votes, id) WHERE (removed_at IS NOT NULL);
CREATE INDEX articles_top ON public.articles USING btree (votes, id) WHERE (removed_at IS NULL);
CREATE INDEX articles_unsettled ON public.articles USING btree (voting_ends_at) WHERE (NOT settled);
CREATE INDEX audit_entries_by_first ON public.audit_entries USING btree (first_id, id) WHERE (first_id IS NOT NULL);
CREATE INDEX audit_entries_by_target ON public.audit_entries USING btree (target_id, id);
CREATE INDEX audit_entries_firsts ON public.audit_entries USING btree (id) WHERE (first_id = id);
CREATE INDEX claims_by_coupon ON public.claims USING btree (coupon_id, id);
CREATE UNIQUE INDEX claims_code_once ON public.claims USING btree (single_use_code) WHERE ((single_use_code IS NOT NULL) AND (released_at IS NULL));
CREATE INDEX claims_due ON public.claims USING btree (releases_at) WHERE (releases_at IS NOT NULL);
CREATE UNIQUE INDEX claims_guest_once ON public.claims USING btree (coupon_id, guest_id, guest_slot) WHERE (guest_id IS NOT NULL);
CREATE UNIQUE INDEX claims_key_once ON public.claims USING btree (user_id, coupon_id, idempotency_key) WHERE ((slot > 0) AND (idempotency_key <> ''::text));
CREATE UNIQUE INDEX claims_once ON public.claims USING btree (user_id, coupon_id, slot);
CREATE INDEX coupons_by_poll ON public.coupons USING btree (requires_poll_id, number) WHERE listed;
CREATE INDEX coupons_by_stage ON public.coupons USING btree (stage, number);
CREATE INDEX coupons_listed ON public.coupons USING btree (number) WHERE listed;
CREATE INDEX coupons_listed_by_stage ON public.coupons USING btree (stage, number) WHERE listed;
CREATE INDEX coupons_scheduled ON public.coupons USING btree (stage, starts_at) WHERE (stage = 'SCHEDULED'::text);
CREATE INDEX coupons_unsettled ON public.coupons USING btree (ends_at) WHERE (NOT settled);
CREATE INDEX polls_by_stage ON public.polls USING btree (stage, number);
CREATE INDEX polls_drafts ON public.polls USING btree (number) WHERE draft;
CREATE INDEX polls_listed ON public.polls USING btree (number) WHERE listed;
CREATE INDEX polls_listed_by_stage ON public.polls USING btree (stage, number) WHERE listed;
CREATE INDEX polls_scheduled ON public.polls USING btree (stage, opens_at) WHERE (stage = 'SCHEDULED'::text);
CREATE INDEX polls_unsettled ON public.polls USING btree (closes_at) WHERE (NOT settled);
CREATE INDEX redemptions_by_coupon ON public.coupon_redemptions USING btree (coupon_id, id);
CREATE INDEX redemptions_by_order ON public.coupon_redemptions USING btree (order_id, user_id);
CREATE INDEX redemptions_by_refund ON public.coupon_redemptions USING btree (refunded_at) WHERE (refunded_at IS NOT NULL);
CREATE INDEX redemptions_by_time ON public.coupon_redemptions USING btree (redeemed_at);
CREATE UNIQUE INDEX redemptions_claim_once ON public.coupon_redemptions USING btree (claim_id) WHERE (refunded_at IS NULL);
CREATE UNIQUE INDEX redemptions_order_once ON public.coupon_redemptions USING btree (user_id, order_id) WHERE (refunded_at IS NULL);
CREATE UNIQUE INDEX shows_by_code ON public.shows USING btree (code) WHERE (removed_at IS NULL);
CREATE UNIQUE INDEX votes_key_once ON public.votes USING btree (voter_id, target_id, guest, idempotency_key) WHERE ((slot > 0) OR ((idempotency_key <> ''::text) AND ((slot IS NULL) OR (replaces IS NOT NULL))));
CREATE UNIQUE INDEX votes_once ON public.votes USING btree (voter_id, target_id, guest, slot);
CREATE INDEX votes_with_address ON public.votes USING btree (cast_at) WHERE (address IS NOT NULL);
CREATE TRIGGER count_changed_article AFTER UPDATE OF poster, removed_at ON public.articles FOR EACH ROW EXECUTE FUNCTION public.count_changed_article();
CREATE TRIGGER count_changed_group_row AFTER UPDATE OF ranked ON public.article_groups FOR EACH ROW WHEN ((old.ranked <> new.ranked)) EXECUTE FUNCTION public.count_changed_group_row();
CREATE TRIGGER count_deleted_group_row AFTER DELETE ON public.article_groups FOR EACH ROW WHEN (old.ranked) EXECUTE FUNCTION public.count_changed_group_row();
CREATE TRIGGER count_new_articles AFTER INSERT ON public.articles REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION public.count_new_articles();
CREATE TRIGGER count_new_group_rows AFTER INSERT ON public.article_groups REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION public.count_new_group_rows();
CREATE TRIGGER rank_new_group_row BEFORE INSERT ON public.article_groups FOR EACH ROW EXECUTE FUNCTION public.rank_new_group_row();
CREATE TRIGGER rerank_in_groups AFTER UPDATE OF votes, posted_at, removed_at ON public.articles FOR EACH ROW WHEN ((new.group_names <> '[]'::text)) EXECUTE FUNCTION public.rerank_in_groups();
ALTER TABLE ONLY public.article_groups
    ADD CONSTRAINT article_groups_article_id_fkey FOREIGN KEY (article_id) REFERENCES public.articles(id);
ALTER TABLE ONLY public.coupon_adjustments
    ADD CONSTRAINT coupon_adjustments_redemption_id_fkey FOREIGN KEY (redemption_id) REFERENCES public.coupon_redemptions(id);
ALTER TABLE ONLY public.coupons
    ADD CONSTRAINT coupons_requires_poll_id_fkey FOREIGN KEY (requires_poll_id) REFERENCES public.polls(id);
ALTER TABLE ONLY public.coupon_early_refunds
    ADD CONSTRAINT early_refunds_claim_id_fkey FOREIGN KEY (claim_id) REFERENCES public.claims(id);
ALTER TABLE ONLY public.coupon_redemptions
    ADD CONSTRAINT redemptions_claim_id_fkey FOREIGN KEY (claim_id) REFERENCES public.claims(id);
ALTER TABLE ONLY public.coupon_redemptions
    ADD CONSTRAINT redemptions_coupon_id_fkey FOREIGN KEY (coupon_id) REFERENCES public.coupons(id);
ALTER TABLE ONLY public.voter_lists
    ADD CONSTRAINT voter_lists_poll_id_fkey FOREIGN KEY (poll_id) REFERENCES public.polls(id) DEFERRABLE INITIALLY DEFERRED;
