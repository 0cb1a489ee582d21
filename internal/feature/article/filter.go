package article

import (
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/store"
)

// groupColumns are where article_groups has a copy of each order's score.
var groupColumns = map[Order]string{Hot: "ranked_hot", Top: "ranked_top", New: "ranked_new"}

// Filter narrows a ranking.
type Filter struct {
	Group, Poster *string
	PostedSince   *clock.Time
	// VotedBy is a user who has a vote on each article, counted or voided, and who posted none of them.
	VotedBy *string
	// Removed asks for the removed articles in place of the others.
	Removed bool
}

// byGroup reports whether to read the list from the group's index. With a poster, a voter or the removed articles,
// that filter's own index has fewer rows to read.
func (f Filter) byGroup() bool {
	return f.Group != nil && f.Poster == nil && f.VotedBy == nil && !f.Removed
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
	}
	switch {
	case f.byGroup():
		query = query.Joins("JOIN article_groups ON article_id = id").Where("name = ? AND ranked", *f.Group)
	case f.Removed:
		query = query.Where("removed_at IS NOT NULL")
	default:
		query = present(query)
	}
	if !f.byGroup() {
		query = page.Where(query, "EXISTS (SELECT 1 FROM article_groups WHERE name = ? AND article_id = id)", f.Group)
	}
	if list := f.list(order); f.PostedSince != nil && (order == Hot || order == New) {
		// No score is below the time of posting, so the index need not be read further down than this.
		query = query.Where(list.KeyColumn+" >= ?", list.Place(&Row{PostedAt: *f.PostedSince}).Key)
	}
	return page.Where(page.Where(query, "poster = ?", f.Poster), "posted_at >= ?", f.PostedSince)
}

// votedBy starts from a user's votes and looks up the article of each, so its cost does not grow with the number of articles.
// The CROSS JOIN fixes that order, where the planner might otherwise scan a whole ranking. The CASE skips ballots, whose target is no number.
func votedBy(query *gorm.DB, user string) *gorm.DB {
	const voted = `(SELECT CASE WHEN option_ids = '' THEN CAST(target_id AS BIGINT) END AS voted_id
		FROM votes WHERE voter_id = ? AND NOT guest AND slot IS NOT NULL) AS voted`
	return query.Table(store.ByDialect(query,
		"(SELECT found.* FROM "+voted+" CROSS JOIN LATERAL (SELECT * FROM articles WHERE id = voted_id OFFSET 0) AS found) AS articles",
		"(SELECT found.* FROM "+voted+" CROSS JOIN articles AS found ON id = voted_id) AS articles"), user).Where("poster <> ?", user)
}
