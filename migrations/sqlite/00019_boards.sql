-- PostgreSQL's migration has the reasons.

-- +goose Up
CREATE TABLE boards (
    id                    TEXT PRIMARY KEY,
    number                INTEGER NOT NULL UNIQUE,
    created_by            TEXT NOT NULL,
    idempotency_key       TEXT,
    input_digest          TEXT NOT NULL,
    title                 TEXT NOT NULL,
    who_posts             TEXT NOT NULL,
    who_votes             TEXT NOT NULL,
    review_first          BOOLEAN NOT NULL,
    anonymous             BOOLEAN NOT NULL,
    require_link          BOOLEAN NOT NULL,
    voting_window_seconds INTEGER,
    follows_server        BOOLEAN NOT NULL, -- its voting window is the server's setting
    id_range              INTEGER NOT NULL UNIQUE, -- the upper bits of its articles' ids
    revision              INTEGER NOT NULL UNIQUE, -- the highest is that of the board that changed last
    removed_at            INTEGER,
    UNIQUE (created_by, idempotency_key)
);
INSERT INTO boards VALUES ('main', 1, '', NULL, '', 'Articles', 'USERS', 'USERS', false, false, true, NULL, true, 0, 1, NULL);

ALTER TABLE articles ADD COLUMN board_id TEXT NOT NULL DEFAULT 'main';
ALTER TABLE articles ADD COLUMN status TEXT NOT NULL DEFAULT 'OPEN';
ALTER TABLE articles ADD COLUMN body TEXT;
ALTER TABLE articles ADD COLUMN item_key TEXT;
ALTER TABLE articles ADD COLUMN anonymous BOOLEAN NOT NULL DEFAULT false;
ALTER TABLE articles ADD COLUMN poster_guest BOOLEAN NOT NULL DEFAULT false;
ALTER TABLE articles ADD COLUMN idempotency_key TEXT;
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

ALTER TABLE article_groups ADD COLUMN board TEXT NOT NULL DEFAULT 'main';
DROP INDEX article_groups_hot;
CREATE INDEX article_groups_hot ON article_groups (board, name, ranked_hot, article_id) WHERE ranked;
DROP INDEX article_groups_top;
CREATE INDEX article_groups_top ON article_groups (board, name, ranked_top, article_id) WHERE ranked;
DROP INDEX article_groups_new;
CREATE INDEX article_groups_new ON article_groups (board, name, ranked_new, article_id) WHERE ranked;

DROP TRIGGER drop_empty_count;
DROP TRIGGER count_new_article;
DROP TRIGGER count_changed_article;
DROP TRIGGER count_changed_group_row;
DROP TRIGGER count_deleted_group_row;
DROP TRIGGER rank_new_group_row;
DROP TRIGGER rerank_in_groups;

ALTER TABLE article_counts RENAME TO old_counts;
CREATE TABLE article_counts (
    list     TEXT NOT NULL,
    name     TEXT NOT NULL,
    articles INTEGER NOT NULL,
    board    TEXT NOT NULL,
    PRIMARY KEY (board, list, name)
);
INSERT INTO article_counts SELECT list, name, articles, 'main' FROM old_counts;
DROP TABLE old_counts;
CREATE INDEX article_counts_groups ON article_counts (board, list, articles DESC, name) WHERE list = 'group';

-- +goose StatementBegin
CREATE TRIGGER drop_empty_count AFTER UPDATE ON article_counts WHEN NEW.articles = 0 BEGIN
    DELETE FROM article_counts WHERE board = NEW.board AND list = NEW.list AND name = NEW.name;
END;
-- +goose StatementEnd
-- +goose StatementBegin
CREATE TRIGGER count_new_article AFTER INSERT ON articles BEGIN
    INSERT INTO article_counts
        SELECT CASE WHEN NEW.removed_at IS NOT NULL THEN 'removed' WHEN NEW.status = 'PENDING' THEN 'pending' ELSE 'present' END, '', 1, NEW.board_id
        UNION ALL SELECT CASE WHEN NEW.anonymous THEN 'anonymous' ELSE 'poster' END, NEW.poster, 1, NEW.board_id WHERE NEW.removed_at IS NULL AND NEW.status <> 'PENDING'
        ON CONFLICT DO UPDATE SET articles = articles + 1;
END;
-- +goose StatementEnd
-- +goose StatementBegin
CREATE TRIGGER count_changed_article AFTER UPDATE OF poster, removed_at, status ON articles BEGIN
    INSERT INTO article_counts
        SELECT CASE WHEN OLD.removed_at IS NOT NULL THEN 'removed' WHEN OLD.status = 'PENDING' THEN 'pending' ELSE 'present' END, '', -1, OLD.board_id
        UNION ALL SELECT CASE WHEN NEW.removed_at IS NOT NULL THEN 'removed' WHEN NEW.status = 'PENDING' THEN 'pending' ELSE 'present' END, '', 1, NEW.board_id
        UNION ALL SELECT CASE WHEN OLD.anonymous THEN 'anonymous' ELSE 'poster' END, OLD.poster, -1, OLD.board_id WHERE OLD.removed_at IS NULL AND OLD.status <> 'PENDING'
        UNION ALL SELECT CASE WHEN NEW.anonymous THEN 'anonymous' ELSE 'poster' END, NEW.poster, 1, NEW.board_id WHERE NEW.removed_at IS NULL AND NEW.status <> 'PENDING'
        ON CONFLICT DO UPDATE SET articles = articles + excluded.articles;
END;
-- +goose StatementEnd
-- This counts a new row too: it has no value in ranked until the trigger rank_new_group_row updates it.
-- +goose StatementBegin
CREATE TRIGGER count_changed_group_row AFTER UPDATE OF ranked ON article_groups WHEN COALESCE(OLD.ranked, false) <> NEW.ranked BEGIN
    INSERT INTO article_counts VALUES ('group', NEW.name, CASE WHEN NEW.ranked THEN 1 ELSE -1 END, NEW.board)
        ON CONFLICT DO UPDATE SET articles = articles + excluded.articles;
END;
-- +goose StatementEnd
-- +goose StatementBegin
CREATE TRIGGER count_deleted_group_row AFTER DELETE ON article_groups WHEN OLD.ranked BEGIN
    UPDATE article_counts SET articles = articles - 1 WHERE board = OLD.board AND list = 'group' AND name = OLD.name;
END;
-- +goose StatementEnd
-- +goose StatementBegin
CREATE TRIGGER rank_new_group_row AFTER INSERT ON article_groups BEGIN
    UPDATE article_groups SET (ranked_hot, ranked_top, ranked_new, ranked) =
        (SELECT hot_score, votes, posted_at, removed_at IS NULL AND status <> 'PENDING' FROM articles WHERE id = NEW.article_id)
        WHERE name = NEW.name AND article_id = NEW.article_id;
END;
-- +goose StatementEnd
-- +goose StatementBegin
CREATE TRIGGER rerank_in_groups AFTER UPDATE OF votes, posted_at, removed_at, status ON articles WHEN NEW.group_names <> '[]' BEGIN
    UPDATE article_groups SET ranked_hot = NEW.hot_score, ranked_top = NEW.votes, ranked_new = NEW.posted_at,
        ranked = NEW.removed_at IS NULL AND NEW.status <> 'PENDING' WHERE article_id = NEW.id;
END;
-- +goose StatementEnd
