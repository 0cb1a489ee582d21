-- +goose Up
CREATE TABLE boards (
    id                    TEXT COLLATE "C" PRIMARY KEY,
    number                BIGINT NOT NULL UNIQUE,
    created_by            TEXT COLLATE "C" NOT NULL,
    idempotency_key       TEXT COLLATE "C",
    input_digest          TEXT NOT NULL,
    title                 TEXT NOT NULL,
    who_posts             TEXT NOT NULL,
    who_votes             TEXT NOT NULL,
    review_first          BOOLEAN NOT NULL,
    anonymous             BOOLEAN NOT NULL,
    require_link          BOOLEAN NOT NULL,
    voting_window_seconds INTEGER,
    follows_server        BOOLEAN NOT NULL, -- its voting window is the server's setting
    id_range              BIGINT NOT NULL UNIQUE, -- the upper bits of its articles' ids
    revision              BIGINT NOT NULL UNIQUE, -- the highest is that of the board that changed last
    removed_at            BIGINT,
    UNIQUE (created_by, idempotency_key)
);
INSERT INTO boards VALUES ('main', 1, '', NULL, '', 'Articles', 'USERS', 'USERS', false, false, true, NULL, true, 0, 1, NULL);

ALTER TABLE articles ADD COLUMN board_id TEXT COLLATE "C" NOT NULL DEFAULT 'main';
ALTER TABLE articles ADD COLUMN status TEXT NOT NULL DEFAULT 'OPEN';
ALTER TABLE articles ADD COLUMN body TEXT;
ALTER TABLE articles ADD COLUMN item_key TEXT COLLATE "C";
ALTER TABLE articles ADD COLUMN anonymous BOOLEAN NOT NULL DEFAULT false;
ALTER TABLE articles ADD COLUMN poster_guest BOOLEAN NOT NULL DEFAULT false;
ALTER TABLE articles ADD COLUMN idempotency_key TEXT COLLATE "C";
ALTER TABLE articles ADD COLUMN input_digest TEXT;
CREATE UNIQUE INDEX articles_by_item_key ON articles (board_id, item_key) WHERE item_key IS NOT NULL;
CREATE UNIQUE INDEX articles_by_post_key ON articles (poster, idempotency_key, poster_guest) WHERE idempotency_key IS NOT NULL;
CREATE INDEX articles_by_status ON articles (board_id, status, posted_at, id) WHERE removed_at IS NULL AND status <> 'OPEN';

DROP INDEX articles_hot;
CREATE INDEX articles_hot ON articles (board_id, hot_score, id) WHERE removed_at IS NULL AND status <> 'PENDING';
DROP INDEX articles_top;
CREATE INDEX articles_top ON articles (board_id, votes, id) WHERE removed_at IS NULL AND status <> 'PENDING';
DROP INDEX articles_new;
CREATE INDEX articles_new ON articles (board_id, posted_at, id) WHERE removed_at IS NULL AND status <> 'PENDING';
DROP INDEX articles_removed_hot;
CREATE INDEX articles_removed_hot ON articles (board_id, hot_score, id) WHERE removed_at IS NOT NULL;
DROP INDEX articles_removed_top;
CREATE INDEX articles_removed_top ON articles (board_id, votes, id) WHERE removed_at IS NOT NULL;
DROP INDEX articles_removed_new;
CREATE INDEX articles_removed_new ON articles (board_id, posted_at, id) WHERE removed_at IS NOT NULL;
DROP INDEX articles_by_removal;
CREATE INDEX articles_by_removal ON articles (board_id, removed_at, id) WHERE removed_at IS NOT NULL;
DROP INDEX articles_poster_hot;
CREATE INDEX articles_poster_hot ON articles (poster, board_id, hot_score, id);
DROP INDEX articles_poster_top;
CREATE INDEX articles_poster_top ON articles (poster, board_id, votes, id);
DROP INDEX articles_poster_new;
CREATE INDEX articles_poster_new ON articles (poster, board_id, posted_at, id);
DROP INDEX articles_poster_by_removal;
CREATE INDEX articles_poster_by_removal ON articles (poster, board_id, removed_at, id) WHERE removed_at IS NOT NULL;

ALTER TABLE article_groups ADD COLUMN board TEXT COLLATE "C" NOT NULL DEFAULT 'main';
DROP INDEX article_groups_hot;
CREATE INDEX article_groups_hot ON article_groups (board, name, ranked_hot, article_id) WHERE ranked;
DROP INDEX article_groups_top;
CREATE INDEX article_groups_top ON article_groups (board, name, ranked_top, article_id) WHERE ranked;
DROP INDEX article_groups_new;
CREATE INDEX article_groups_new ON article_groups (board, name, ranked_new, article_id) WHERE ranked;

-- Each board has its own lists. A PENDING article is only in the list 'pending', and an anonymous one is in 'anonymous' in place of 'poster'.
ALTER TABLE article_counts ADD COLUMN board TEXT COLLATE "C" NOT NULL DEFAULT 'main', DROP CONSTRAINT article_counts_pkey, ADD PRIMARY KEY (board, list, name);
DROP INDEX article_counts_groups;
CREATE INDEX article_counts_groups ON article_counts (board, articles DESC, name) WHERE list = 'group';
DROP FUNCTION count_articles;
-- +goose StatementBegin
CREATE FUNCTION count_articles(of_board TEXT, in_list TEXT, named TEXT, change BIGINT) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    total BIGINT;
BEGIN
    INSERT INTO article_counts AS counts VALUES (in_list, named, change, of_board)
        ON CONFLICT (board, list, name) DO UPDATE SET articles = counts.articles + change RETURNING articles INTO total;
    IF total = 0 THEN
        DELETE FROM article_counts WHERE board = of_board AND list = in_list AND name = named;
    END IF;
END $$;
-- +goose StatementEnd
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION count_new_articles() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO article_counts AS counts
        SELECT CASE WHEN removed_at IS NOT NULL THEN 'removed' WHEN status = 'PENDING' THEN 'pending' ELSE 'present' END, '', COUNT(*), board_id FROM added GROUP BY 1, 4
        UNION ALL SELECT CASE WHEN anonymous THEN 'anonymous' ELSE 'poster' END, poster, COUNT(*), board_id FROM added WHERE removed_at IS NULL AND status <> 'PENDING' GROUP BY 1, 2, 4
        ON CONFLICT (board, list, name) DO UPDATE SET articles = counts.articles + excluded.articles;
    RETURN NULL;
END $$;
-- +goose StatementEnd
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION count_changed_article() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    old_list TEXT := CASE WHEN OLD.removed_at IS NOT NULL THEN 'removed' WHEN OLD.status = 'PENDING' THEN 'pending' ELSE 'present' END;
    new_list TEXT := CASE WHEN NEW.removed_at IS NOT NULL THEN 'removed' WHEN NEW.status = 'PENDING' THEN 'pending' ELSE 'present' END;
BEGIN
    IF old_list <> new_list THEN
        PERFORM count_articles(NEW.board_id, old_list, '', -1), count_articles(NEW.board_id, new_list, '', 1);
    END IF;
    PERFORM count_articles(NEW.board_id, CASE WHEN OLD.anonymous THEN 'anonymous' ELSE 'poster' END, OLD.poster, -1) WHERE old_list = 'present';
    PERFORM count_articles(NEW.board_id, CASE WHEN NEW.anonymous THEN 'anonymous' ELSE 'poster' END, NEW.poster, 1) WHERE new_list = 'present';
    RETURN NULL;
END $$;
-- +goose StatementEnd
DROP TRIGGER count_changed_article ON articles;
CREATE TRIGGER count_changed_article AFTER UPDATE OF poster, removed_at, status ON articles FOR EACH ROW EXECUTE FUNCTION count_changed_article();
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION count_new_group_rows() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO article_counts AS counts SELECT 'group', name, COUNT(*), board FROM added WHERE ranked GROUP BY 2, 4
        ON CONFLICT (board, list, name) DO UPDATE SET articles = counts.articles + excluded.articles;
    RETURN NULL;
END $$;
-- +goose StatementEnd
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION count_changed_group_row() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM count_articles(OLD.board, 'group', OLD.name, CASE WHEN OLD.ranked THEN -1 ELSE 1 END);
    RETURN NULL;
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION rank_new_group_row() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    SELECT hot_score, votes, posted_at, removed_at IS NULL AND status <> 'PENDING' INTO NEW.ranked_hot, NEW.ranked_top, NEW.ranked_new, NEW.ranked
        FROM articles WHERE id = NEW.article_id;
    RETURN NEW;
END $$;
-- +goose StatementEnd
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION rerank_in_groups() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE article_groups SET ranked_hot = NEW.hot_score, ranked_top = NEW.votes, ranked_new = NEW.posted_at,
        ranked = NEW.removed_at IS NULL AND NEW.status <> 'PENDING' WHERE article_id = NEW.id;
    RETURN NULL;
END $$;
-- +goose StatementEnd
DROP TRIGGER rerank_in_groups ON articles;
CREATE TRIGGER rerank_in_groups AFTER UPDATE OF votes, posted_at, removed_at, status ON articles
    FOR EACH ROW WHEN (NEW.group_names <> '[]') EXECUTE FUNCTION rerank_in_groups();
