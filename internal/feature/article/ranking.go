package article

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"strconv"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/ledger/journal"
)

var (
	//go:embed ranking_page.lua
	rankingPageLua    string
	rankingPageScript = journal.NewScript(rankingKeysLua, rankingPageLua)
)

// Order is a value of the schema's ArticleOrder.
type Order string

// The orders.
const (
	Hot Order = "HOT"
	Top Order = "TOP"
	New Order = "NEW"
	// LastRemoved orders only the removed articles.
	LastRemoved Order = "REMOVED"
)

// Orders lists those of the articles that are not removed.
var Orders = []Order{Hot, Top, New}

// rankings sort as the sorted sets do, so that SQL and Redis can each go on from the other's cursor.
var rankings = map[Order]page.List[Row]{
	Hot: rankedBy(Hot, "hot_score", (*Row).HotScore),
	Top: rankedBy(Top, "votes", func(row *Row) int64 { return int64(row.Votes) }),
	New: rankedBy(New, "posted_at", func(row *Row) int64 { return int64(row.PostedAt) }),
}

func rankedBy(order Order, column string, score func(*Row) int64) page.List[Row] {
	return page.List[Row]{
		Name: string(order), KeyColumn: column, IDColumn: "id",
		Place: func(row *Row) page.Place { return page.Place{Key: score(row), ID: row.ID} },
	}
}

// ranksInRedis is false for miniredis, which sorts a whole set for every read.
func (s *Service) ranksInRedis() bool { return !s.sql.Embedded }

// Rank returns a page of a ranking.
func (s *Service) Rank(ctx context.Context, order Order, filter Filter, request page.Request) (*page.Connection[*Article], error) {
	var check input.Check
	if order == LastRemoved && !filter.Removed {
		check.Fail("order", "is %s, which is only for articles(removed: true)", order)
	}
	if filter.Group != nil {
		filter.Group = new(groupKey(&check, *filter.Group))
	}
	filter.Search = optionalText(&check, "search", filter.Search, maxTitle)
	if len(filter.Keys) > MaxKeys {
		return nil, fault.New(fault.LimitExceeded, "keys has %d; the limit is %d", len(filter.Keys), MaxKeys)
	}
	for i, key := range filter.Keys {
		check.Exact("keys."+strconv.Itoa(i), key, maxItemKey)
	}
	if err := check.Err(); err != nil {
		return nil, err
	}
	after, err := request.Start(string(order))
	if err != nil {
		return nil, err
	}
	on, err := s.boards.Get(ctx, filter.Board)
	if on == nil || on.Anonymous && filter.Poster != nil && !filter.WithAnonymous {
		return page.New[*Article](string(order), request, nil, nil, func(context.Context) (int, error) { return 0, nil }), err
	}
	read := func(ctx context.Context, _ []struct{}) (*rankedPage, error) {
		if filter.Board == board.Main && filter.isWhole() && s.ranksInRedis() {
			if ranked, err := s.rankFromRedis(ctx, order, request, after); ranked != nil || err != nil {
				return ranked, err
			}
		}
		return s.rankFromSQL(ctx, on, order, filter, request)
	}
	key, err := json.Marshal([]any{order, filter, request})
	if err != nil {
		return nil, err
	}
	var ranked *rankedPage
	if filter.PostedSince != nil || filter.VotedBy != nil || filter.Search != nil || request.Offset > 0 {
		// These reads may be slow, so they are not shared: a shared read cannot be cancelled when its caller leaves.
		ranked, err = read(ctx, nil)
	} else {
		ranked, err = s.pages.Do(ctx, string(key), struct{}{}, read)
	}
	if err != nil {
		return nil, err
	}
	article := sharingLookups(ranked.at)
	return page.Map(ranked.rows, func(row *Row) *Article { return article(row, on) }), nil
}

// rankedPage holds nothing that depends on the caller, so all who ask for the same page at once share one.
type rankedPage struct {
	rows *page.Connection[*Row]
	at   clock.Time
}

func (s *Service) rankFromSQL(ctx context.Context, on *board.Board, order Order, filter Filter, request page.Request) (_ *rankedPage, err error) {
	var rows *page.Connection[*Row]
	if filter.Search != nil {
		rows, err = s.search(ctx, on.IDRange, order, filter, request)
	} else {
		rows, err = s.read(ctx, order, filter, request)
	}
	if err != nil {
		return nil, err
	}
	if counted := filter.counted(); counted != nil {
		rows.CountedBy(func(ctx context.Context) (int, error) { return s.total(ctx, filter.Board, *counted) })
	}
	now := s.partition.Now(ctx)
	return &rankedPage{rows: rows, at: now}, s.partition.Settle(ctx, now, rows.Nodes...)
}

func (s *Service) read(ctx context.Context, order Order, filter Filter, request page.Request) (*page.Connection[*Row], error) {
	return filter.list(order).Read(ctx, s.sql, request, func(query *gorm.DB) *gorm.DB { return filter.narrow(query, order) })
}

// rankFromRedis returns nil if Redis cannot give the page, and SQL must.
func (s *Service) rankFromRedis(ctx context.Context, order Order, request page.Request, after *page.Place) (*rankedPage, error) {
	args := journal.Args{"order": order, "offset": request.Offset, "count": request.First + 1}
	if after != nil {
		args["after"] = journal.Args{"score": fmt.Sprint(after.Key), "id": fmt.Sprint(after.ID)}
	}
	reply, ok := s.partition.ReadRedis(ctx, rankingPageScript, args)
	if !ok || !reply.Is("loaded") {
		return nil, nil
	}
	reading, scores := journal.ReadingOf(reply), reply.Fields("scores")
	found, err := s.partition.EntitiesOf(ctx, reading)
	if err != nil {
		return nil, err
	}
	rows, places := make([]*Row, len(reading.Heads)), make([]page.Place, len(reading.Heads))
	for i, head := range reading.Heads {
		if rows[i] = found.Entities[head.Entity]; !inRedisRankings(rows[i]) {
			// It is being removed or sent to review, and the page would be short.
			return nil, nil
		}
		places[i] = page.Place{Key: scores.Int(head.Entity), ID: rows[i].ID}
	}
	total := int(reply.Int("total"))
	count := func(context.Context) (int, error) { return total, nil }
	return &rankedPage{rows: page.New(string(order), request, rows, places, count), at: found.At}, nil
}
