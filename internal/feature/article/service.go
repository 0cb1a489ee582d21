package article

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/ovation/ovation/internal/base/coalesce"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ops/export"
	"github.com/ovation/ovation/internal/store"
)

// Feature is articles.
var Feature = feature.Feature{
	Start: start, Verify: verifyAll,
	Exports: []export.Kind{
		{Records: "votes", Flag: "article", Help: "The article whose votes to write.", Source: exportVotes},
		{Records: "articles", Flag: "group", Help: "The group whose articles to write. By default, all articles.", Optional: true, Source: exportArticles},
	},
}

var errNotFound = fault.Refuse(fault.NotFound, "there is no such article").At("id")

// Service is one server's access to articles. Its callers have checked that the actor is signed in.
type Service struct {
	partition    *ledger.Partition[Row]
	sql          *store.SQL
	installation string
	log          *slog.Logger
	votingWindow time.Duration
	pages        coalesce.Group[struct{}, *rankedPage]
	votes        vote.Lookup
}

func start(ctx context.Context, host *feature.Host) (feature.Service, error) {
	partition, err := feature.Open(ctx, host, kind)
	if err != nil {
		return nil, err
	}
	s := &Service{partition: partition, sql: host.SQL, installation: host.ID, log: host.Log, votingWindow: host.VotingWindow}
	if s.ranksInRedis() {
		host.Background(s.keepRankingsLoaded)
	}
	return s, nil
}

func isID(id string) bool {
	_, ok := input.Number(id)
	return ok
}

// Get returns an article, or nil.
func (s *Service) Get(ctx context.Context, id string) (*Article, error) {
	articles, err := s.GetAll(ctx, []string{id})
	return articles[0], err
}

// GetAll returns articles in the order asked, with nil for one that is missing or removed.
func (s *Service) GetAll(ctx context.Context, ids []string) ([]*Article, error) {
	found, err := s.partition.ReadAll(ctx, slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !isID(id) }))
	articles, article := make([]*Article, len(ids)), sharingLookups(found.At)
	for i, id := range ids {
		if row := found.Entities[id]; !gone(row) {
			articles[i] = article(row)
		}
	}
	return articles, err
}
