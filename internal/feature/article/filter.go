package article

import (
	"reflect"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/store"
)

// groupColumns are where article_groups has a copy of each order's score.
var groupColumns = map[Order]string{Hot: "ranked_hot", Top: "ranked_top", New: "ranked_new"}

// MaxKeys is how many items one list may ask for.
const MaxKeys = 100

// Filter narrows a board's ranking.
type Filter struct {
	Board         string
	Group, Poster *string
	// WithAnonymous lets Poster match that poster's anonymous articles too.
	WithAnonymous bool
	PostedSince   *clock.Time
	// VotedBy has a vote on each article, counted or voided, and posted none of them.
	VotedBy *journal.Voter
	// Removed asks for the removed articles in place of the others.
	Removed bool
	// Status is nil for OPEN and DONE. Own narrows the list to the caller's, where they may see no others: with PENDING, or a guest's anonymous ones.
	Status *Status
	Own    *journal.Voter
	Keys   []string
	Search *string
	// matches is set by a search that looks up the articles with its words.
	matches wanted
}

// isWhole reports whether nothing but the board narrows the ranking.
func (f Filter) isWhole() bool { return reflect.DeepEqual(f, Filter{Board: f.Board}) }

// startsFromIDs reports whether the filter finds its articles' ids elsewhere, and then looks each one up.
func (f Filter) startsFromIDs() bool { return f.VotedBy != nil || f.Keys != nil || f.matches != "" }

// isSparse reports whether the filter has an index of its own, with fewer rows to read than a ranking's.
func (f Filter) isSparse() bool { return f.Poster != nil || f.Own != nil || f.startsFromIDs() }

// byGroup reports whether to read the list from the group's index.
func (f Filter) byGroup() bool {
	return f.Group != nil && !f.isSparse() && !f.Removed && (f.Status == nil || *f.Status == Open)
}

// list returns an order with the columns of the index that serves the filter.
func (f Filter) list(order Order) page.List[Row] {
	if order == LastRemoved {
		return rankedBy(order, "removed_at", func(row *Row) int64 { return int64(*row.RemovedAt) })
	}
	list := rankings[order]
	if f.byGroup() {
		list.KeyColumn, list.IDColumn = groupColumns[order], "article_id"
	}
	return list
}

func (f Filter) narrow(query *gorm.DB, order Order) *gorm.DB {
	if f.VotedBy != nil {
		query = votedBy(query, *f.VotedBy)
	} else if f.matches != "" {
		query = startFrom(query, f.matches.ids(query))
	}
	switch {
	case f.byGroup():
		query = query.Joins("JOIN article_groups ON article_id = id").Where("board = ? AND name = ? AND ranked", f.Board, *f.Group)
	case f.Removed:
		query = query.Where("removed_at IS NOT NULL")
	case f.Status != nil && *f.Status != Open:
		query = query.Where("removed_at IS NULL AND status <> 'OPEN'")
	default:
		query = query.Where(isRanked)
	}
	if f.startsFromIDs() {
		// No index has this expression, so the planner cannot choose to walk the board's ranking.
		query = query.Where("board_id || '' = ?", f.Board)
	} else if !f.byGroup() {
		query = query.Where("board_id = ?", f.Board)
	}
	if f.Keys != nil {
		// Each key is looked up alone. For a list of keys that other boards have too, PostgreSQL expects thousands of rows and starts workers.
		query = query.Where("id IN (SELECT (SELECT id FROM articles WHERE board_id = ? AND item_key = item) FROM ? AS asked)", f.Board, store.Values(f.Keys))
	}
	if f.Own != nil {
		query = query.Where("poster = ? AND poster_guest = ?", f.Own.ID, f.Own.Guest)
	}
	if f.Poster != nil && !f.WithAnonymous {
		query = query.Where("NOT anonymous")
	}
	query = page.Where(query, "status = ?", f.Status)
	if !f.byGroup() {
		query = page.Where(query, "EXISTS (SELECT 1 FROM article_groups WHERE name = ? AND article_id = id)", f.Group)
	}
	if list := f.list(order); f.PostedSince != nil && (order == Hot || order == New) {
		// No score is below the time of posting, so the index need not be read further down than this.
		query = query.Where(list.KeyColumn+" >= ?", list.Place(&Row{PostedAt: *f.PostedSince}).Key)
	}
	return page.Where(page.Where(query, "poster = ?", f.Poster), "posted_at >= ?", f.PostedSince)
}

// startFrom has a query look up each article_id of another. The CROSS JOIN fixes that order, where the planner might otherwise scan a whole ranking.
func startFrom(query *gorm.DB, ids any) *gorm.DB {
	return query.Table(store.ByDialect(query,
		"(SELECT found.* FROM ? AS ids CROSS JOIN LATERAL (SELECT * FROM articles WHERE id = article_id OFFSET 0) AS found) AS articles",
		"(SELECT found.* FROM ? AS ids CROSS JOIN articles AS found ON id = article_id) AS articles"), ids)
}

// votedBy starts from a user's votes, so its cost does not grow with the number of articles. The CASE skips ballots, whose target is no number.
func votedBy(query *gorm.DB, voter journal.Voter) *gorm.DB {
	return startFrom(query, gorm.Expr(`(SELECT CASE WHEN option_ids = '' THEN CAST(target_id AS BIGINT) END AS article_id
		FROM votes WHERE voter_id = ? AND guest = ? AND slot IS NOT NULL)`, voter.ID, voter.Guest)).
		Where("NOT (poster = ? AND poster_guest = ? AND item_key IS NULL)", voter.ID, voter.Guest)
}
