package article

import (
	"cmp"
	"database/sql"
	"encoding/json"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/ops/export"
	"github.com/ovation/ovation/internal/ops/records"
)

// idColumn is exported for people and programs. An import ignores it, and gives new ids.
const idColumn = "id"

// exportVotes is the source of all of an article's votes, even after its removal.
func exportVotes(id string) export.Source {
	return func(db *gorm.DB) (export.Table, error) {
		number, _ := input.Number(id)
		row, err := anyRow(db.Where("id = ?", number))
		if row == nil {
			return export.Table{}, cmp.Or[error](err, fault.Refuse(fault.NotFound, "there is no article %q", id))
		}
		return vote.Table(db, []string{row.Key()}, vote.ExportOptions{}), nil
	}
}

// exportArticles is the source of the articles that main shows, of one group or of all, as an import with no board reads them.
func exportArticles(group string) export.Source {
	return func(db *gorm.DB) (export.Table, error) {
		var check input.Check
		query := present(db).Where("status <> ?", Pending)
		if group != "" {
			query = query.Where("id IN (SELECT article_id FROM article_groups WHERE name = ? AND board = ?)", groupKey(&check, group), board.Main)
		}
		return articlesTable(query, &board.Board{}, exportedColumns()), check.Err()
	}
}

// exportBoard is the source of a board's articles that are not removed, even after the board's own removal.
func exportBoard(id string) export.Source {
	return func(db *gorm.DB) (export.Table, error) {
		var on board.Board
		if err := db.Find(&on, "id = ?", id).Error; err != nil || on.ID == "" {
			return export.Table{}, cmp.Or[error](err, fault.Refuse(fault.NotFound, "there is no board %q", id))
		}
		return articlesTable(present(db), &on, append(exportedColumns(), columnNames(boardColumns)...)), nil
	}
}

func exportedColumns() []string { return append(columnNames(importedColumns), idColumn) }

func columnNames(columns []records.Column) (names []string) {
	for _, column := range columns {
		names = append(names, column.Names[0])
	}
	return names
}

func articlesTable(query *gorm.DB, on *board.Board, columns []string) export.Table {
	low, high := on.IDRange.Bounds()
	query = query.Select("title, link, poster, poster_name, posted_at, votes, group_names, id, body, item_key, status, anonymous").
		Where("id BETWEEN ? AND ?", low, high).Order("id")
	return export.Table{Columns: columns, Query: query, InPeriod: export.In("posted_at"), Cells: func(rows *sql.Rows) ([]any, error) {
		var row Row
		var groups []byte
		if err := rows.Scan(&row.Title, &row.Link, &row.Poster, &row.PosterName, (*int64)(&row.PostedAt), &row.Votes, &groups, &row.ID,
			&row.Body, &row.ItemKey, (*string)(&row.Status), &row.Anonymous); err != nil {
			return nil, err
		}
		err := json.Unmarshal(groups, &row.Groups)
		if row.ItemKey == nil {
			// An article has no votes if even its poster's was voided, but an import gives it that one again.
			row.Votes = max(row.Votes, 1)
		}
		return []any{
			row.Title, row.Link, row.Poster, row.PosterName, row.PostedAt, row.Votes, export.List(row.Groups), row.Key(),
			row.Body, row.ItemKey, string(row.Status), row.Anonymous || on.Anonymous,
		}[:len(columns)], err
	}}
}
