package article

import (
	"cmp"
	"context"
	"strconv"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/ops/verify"
	"github.com/ovation/ovation/internal/store"
)

// articleWords is a row of the table that a search reads. It is apart from the article's, so that a vote never touches its index.
type articleWords struct {
	ArticleID int64
	Words     string
}

func (r *Row) words() string {
	return onBoard(board.RangeOf(r.ID), wordsOf(r.Title+" "+*cmp.Or(r.Body, new("")), true))
}

// indexWords stores the words of new or edited articles.
func indexWords(tx *gorm.DB, articles ...*Row) error {
	rows := make(store.Rows[articleWords], len(articles))
	for i, article := range articles {
		rows[i] = articleWords{ArticleID: article.ID, Words: article.words()}
	}
	return tx.Exec(`INSERT INTO article_words SELECT * FROM ? AS added WHERE true
		ON CONFLICT (article_id) DO UPDATE SET words = excluded.words WHERE article_words.words <> excluded.words`, rows).Error
}

// IndexMissing stores the words of those articles, among the ones that a query selects, that have none.
func IndexMissing(query *gorm.DB) error {
	const atOnce = 5000
	var rows []*Row
	return query.Select("id, title, body").Where("(SELECT 1 FROM article_words WHERE article_id = id) IS NULL").
		FindInBatches(&rows, atOnce, func(tx *gorm.DB, _ int) error { return indexWords(tx, rows...) }).Error
}

// indexLatePosts is for an upgrade. A server of a release with no search goes on taking posts after the migration, until this one has taken over.
func indexLatePosts(ctx context.Context, sql *store.SQL) error {
	const latest = 10000
	return sql.Write(ctx, func(tx *gorm.DB) error {
		highest, err := highestID(tx, 0)
		return cmp.Or(err, IndexMissing(tx.Where("id BETWEEN ? AND ?", highest-latest, highest)))
	})
}

// verifyWords makes every article's words again.
func verifyWords(run *verify.Run, db *gorm.DB) error {
	type worded struct {
		ID          int64
		Title       string
		Body, Words *string
	}
	return verify.Each(db.Raw("SELECT id, title, body, words FROM articles LEFT JOIN article_words ON article_id = id"), func(found worded) error {
		if found.Words == nil || *found.Words != (&Row{ID: found.ID, Title: found.Title, Body: found.Body}).words() {
			run.Differ(verify.Difference{
				Subject: "article " + strconv.FormatInt(found.ID, 10) + ": words", Detail: "a search does not have those of its title and body; an edit of it stores them again",
			})
		}
		return nil
	})
}
