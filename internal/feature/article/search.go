package article

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"strings"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/base/share"
	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/store"
)

// A page of a search can be read in two ways: look up every article that the index has for the words and sort them, or walk down the
// ranking and test each article's words. The first is slow for a common word and the second for a rare one, and neither planner can tell which it has.
const (
	// fewMatches is the most that are looked up without first trying a walk.
	fewMatches = 2000
	// longestWalk ends a walk for a word that is common, but not in this part of the ranking.
	longestWalk = 4000
)

// wanted is a search's words as the index has them.
type wanted string

// ids is a query for the article_id of each article that has the words.
func (w wanted) ids(db *gorm.DB) any {
	return gorm.Expr(store.ByDialect(db,
		"(WITH indexed AS MATERIALIZED (SELECT article_id FROM article_words WHERE string_to_array(words, ' ') @> string_to_array(?, ' ')) TABLE indexed)",
		"(SELECT rowid AS article_id FROM article_search WHERE article_search MATCH ?)"), store.ByDialect(db, string(w), `"`+strings.ReplaceAll(string(w), " ", `" "`)+`"`))
}

// test has a query test the words of each article that it comes to.
func (w wanted) test(query *gorm.DB) *gorm.DB {
	list, _ := json.Marshal(strings.Fields(string(w))) // Any list of texts can be encoded.
	return query.Where("(SELECT "+store.ByDialect(query,
		"string_to_array(words, ' ') @> string_to_array(?, ' ')",
		"NOT EXISTS (SELECT 1 FROM json_each(?) WHERE instr(' ' || words || ' ', ' ' || value || ' ') = 0)",
	)+" FROM article_words WHERE article_id = articles.id)", store.ByDialect(query, string(w), string(list)))
}

// countMatches counts no further than a limit, and charges the caller for that many rows.
func (s *Service) countMatches(ctx context.Context, words wanted, limit int) (matches int, err error) {
	err = s.sql.Read(ctx, func(db *gorm.DB) error {
		return db.Raw("SELECT COUNT(*) FROM (SELECT 1 FROM ? AS matches LIMIT ?) AS counted", words.ids(db), limit).Scan(&matches).Error
	})
	return matches, cmp.Or(err, share.Scanned(ctx, matches))
}

// search returns a page of a ranking whose filter has a Search. One with no words, such as "?", matches nothing.
func (s *Service) search(ctx context.Context, ids board.IDRange, order Order, filter Filter, request page.Request) (*page.Connection[*Row], error) {
	words := wanted(onBoard(ids, wordsOf(*filter.Search, false)))
	if words == "" {
		return page.New[*Row](string(order), request, nil, nil, func(context.Context) (int, error) { return 0, nil }), nil
	}
	if filter.isSparse() {
		return filter.list(order).Read(ctx, s.sql, request, func(query *gorm.DB) *gorm.DB { return words.test(filter.narrow(query, order)) })
	}
	fromMatches := filter
	fromMatches.matches = words
	if matches, err := s.countMatches(ctx, words, fewMatches+1); err != nil {
		return nil, err
	} else if matches <= fewMatches {
		return s.read(ctx, order, fromMatches, request)
	}
	rows, err := s.walk(ctx, words, order, filter, request)
	if rows != nil {
		rows.CountedBy(func(ctx context.Context) (int, error) { return s.countFound(ctx, order, fromMatches) })
	} else if err == nil {
		if _, err = s.countMatches(ctx, words, math.MaxInt32); err == nil {
			return s.read(ctx, order, fromMatches, request)
		}
	}
	return rows, err
}

// walk returns nil if the page is not within longestWalk articles of where it begins.
func (s *Service) walk(ctx context.Context, words wanted, order Order, filter Filter, request page.Request) (*page.Connection[*Row], error) {
	list := filter.list(order)
	end, err := s.read(ctx, order, filter, page.Request{First: 1, After: request.After, Offset: longestWalk})
	if err != nil {
		return nil, err
	}
	rows, err := list.Read(ctx, s.sql, request, func(query *gorm.DB) *gorm.DB {
		for _, last := range end.Nodes {
			query = query.Where("("+list.KeyColumn+", "+list.IDColumn+") >= (?, ?)", list.Place(last).Key, last.ID)
		}
		return words.test(filter.narrow(query, order))
	})
	if err != nil || len(end.Nodes) > 0 && !rows.PageInfo().HasNextPage {
		return nil, err
	}
	return rows, nil
}

func (s *Service) countFound(ctx context.Context, order Order, fromMatches Filter) (int, error) {
	var total int64
	err := s.sql.Read(ctx, func(db *gorm.DB) error { return fromMatches.narrow(db, order).Count(&total).Error })
	return int(total), cmp.Or(err, share.Scanned(ctx, int(total)))
}
