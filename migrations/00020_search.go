package migrations

import (
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/feature/article"
	"github.com/ovation/ovation/internal/store"
)

// search adds each article's words, separated by spaces, and an index of them: GIN on PostgreSQL, and FTS5 on SQLite.
func search(tx *gorm.DB) error {
	const (
		// There is no foreign key, which would lock the articles while the older servers still take votes.
		// Every search reads all of the index's pending list, so that is kept short.
		postgres = `CREATE TABLE article_words (article_id BIGINT PRIMARY KEY, words TEXT COLLATE "C" NOT NULL)`
		gin      = "CREATE INDEX article_search ON article_words USING gin (string_to_array(words, ' ')) WITH (gin_pending_list_limit = 512)"
		// The tokenizer ascii splits the words only at the spaces. Without secure-delete, a name that was edited out would stay in the index.
		sqlite = `CREATE TABLE article_words (article_id INTEGER PRIMARY KEY, words TEXT NOT NULL);
			CREATE VIRTUAL TABLE article_search USING fts5 (words, content = article_words, content_rowid = article_id,
				detail = none, columnsize = 0, tokenize = "ascii tokenchars '_'");
			INSERT INTO article_search (article_search, rank) VALUES ('secure-delete', 1);
			CREATE TRIGGER index_new_words AFTER INSERT ON article_words BEGIN
				INSERT INTO article_search (rowid, words) VALUES (NEW.article_id, NEW.words);
			END;
			CREATE TRIGGER index_changed_words AFTER UPDATE ON article_words BEGIN
				INSERT INTO article_search (article_search, rowid, words) VALUES ('delete', OLD.article_id, OLD.words);
				INSERT INTO article_search (rowid, words) VALUES (NEW.article_id, NEW.words);
			END`
	)
	if err := tx.Exec(store.ByDialect(tx, postgres, sqlite)).Error; err != nil {
		return err
	}
	if err := article.IndexMissing(tx); err != nil {
		return err
	}
	// GIN is built far sooner over rows that are there than row by row.
	return tx.Exec(store.ByDialect(tx, gin, "SELECT 1")).Error
}
