package article

import (
	"database/sql"
	"encoding/json"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/ops/export"
)

// idColumn is exported for people and programs. An import ignores it, and gives new ids.
const idColumn = "id"

// exportVotes is the source of all of an article's votes, even after its removal.
func exportVotes(id string) export.Source {
	return func(db *gorm.DB) (export.Table, error) {
		var row Row
		number, _ := input.Number(id)
		if err := db.Find(&row, "id = ?", number).Error; err != nil {
			return export.Table{}, err
		}
		if row.ID == 0 {
			return export.Table{}, fault.Refuse(fault.NotFound, "there is no article %q", id)
		}
		return vote.Table(db, []string{row.Key()}, vote.ExportOptions{}), nil
	}
}

// exportArticles is the source of the articles that are not removed, of one group or of all, as an import reads them.
func exportArticles(group string) export.Source {
	return func(db *gorm.DB) (export.Table, error) {
		var check input.Check
		query := present(db).Select("title, link, poster, poster_name, posted_at, votes, group_names, id").Order("id")
		if group != "" {
			query = query.Where("id IN (SELECT article_id FROM article_groups WHERE name = ?)", groupKey(&check, group))
		}
		return export.Table{Columns: exportedColumns(), Query: query, InPeriod: export.In("posted_at"), Cells: articleCells}, check.Err()
	}
}

func exportedColumns() (names []string) {
	for _, column := range importedColumns {
		names = append(names, column.Names[0])
	}
	return append(names, idColumn)
}

func articleCells(rows *sql.Rows) ([]any, error) {
	var row Row
	var groups []byte
	if err := rows.Scan(&row.Title, &row.Link, &row.Poster, &row.PosterName, (*int64)(&row.PostedAt), &row.Votes, &groups, &row.ID); err != nil {
		return nil, err
	}
	err := json.Unmarshal(groups, &row.Groups)
	// An article has no votes if even its poster's was voided, but an import gives it that one again.
	return []any{row.Title, row.Link, row.Poster, row.PosterName, row.PostedAt, max(row.Votes, 1), export.List(row.Groups), row.Key()}, err
}
