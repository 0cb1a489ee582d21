package article

import (
	"context"
	"log/slog"

	"github.com/ovation/ovation/internal/base/coalesce"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ops/export"
	"github.com/ovation/ovation/internal/store"
)

// Feature is articles. It needs boards.
var Feature = feature.Feature{
	Start: start, Verify: verifyAll,
	Exports: []export.Kind{
		{Records: "votes", Flag: "article", Help: "The article whose votes to write.", Source: exportVotes},
		{Records: "articles", Flag: "group", Help: "The group whose articles to write. By default, all of the board main.", Optional: true, Source: exportArticles},
		{Records: "articles", Flag: "board", Help: "The board whose articles to write, with their bodies, keys and statuses.", Source: exportBoard},
	},
}

var errNotFound = fault.Refuse(fault.NotFound, "there is no such article").At("id")

// Service is one server's access to articles. Its callers have checked that the actor is signed in.
type Service struct {
	partition    *ledger.Partition[Row]
	boards       *board.Service
	sql          *store.SQL
	installation string
	log          *slog.Logger
	pages        coalesce.Group[struct{}, *rankedPage]
	votes        vote.Lookup
}

func start(ctx context.Context, host *feature.Host) (feature.Service, error) {
	partition, err := feature.Open(ctx, host, kind)
	if err != nil {
		return nil, err
	}
	s := &Service{partition: partition, boards: feature.Find[*board.Service](host), sql: host.SQL, installation: host.ID, log: host.Log}
	if s.ranksInRedis() {
		host.Background(s.keepRankingsLoaded)
	}
	return s, indexLatePosts(ctx, host.SQL)
}

func isID(id string) bool {
	_, ok := input.Number(id)
	return ok
}

// boardsOf returns the board that each id would be on, or nil where it could be no article's that a query shows.
func (s *Service) boardsOf(ctx context.Context, ids ...string) ([]*board.Board, error) {
	ranges := make([]board.IDRange, len(ids))
	for i, id := range ids {
		if number, ok := input.Number(id); ok {
			ranges[i] = board.RangeOf(number)
		}
	}
	boards, err := s.boards.OfRanges(ctx, ranges...)
	for i, id := range ids {
		if !isID(id) {
			boards[i] = nil
		}
	}
	return boards, err
}

// boardOf is boardsOf for a call that changes one article.
func (s *Service) boardOf(ctx context.Context, id string) (*board.Board, error) {
	boards, err := s.boardsOf(ctx, id)
	if boards[0] == nil && err == nil {
		err = errNotFound
	}
	return boards[0], err
}

func (s *Service) get(ctx context.Context, caller *identity.Caller, id string) (*Article, error) {
	articles, err := s.GetAll(ctx, func() *identity.Caller { return caller }, id)
	return articles[0], err
}

// GetAll returns articles in the order asked, with nil for one that is missing, removed, or not the caller's to see.
func (s *Service) GetAll(ctx context.Context, caller func() *identity.Caller, ids ...string) ([]*Article, error) {
	articles := make([]*Article, len(ids))
	boards, err := s.boardsOf(ctx, ids...)
	if err != nil {
		return articles, err
	}
	var wanted []string
	for i, id := range ids {
		if boards[i] != nil {
			wanted = append(wanted, id)
		}
	}
	found, err := s.partition.ReadAll(ctx, wanted)
	article := sharingLookups(found.At)
	for i, id := range ids {
		if row := found.Entities[id]; isShown(row, caller) {
			articles[i] = article(row, boards[i])
		}
	}
	return articles, err
}
