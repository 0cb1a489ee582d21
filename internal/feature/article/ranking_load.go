package article

import (
	"context"
	_ "embed"
	"strconv"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
)

var (
	//go:embed ranking_load.lua
	rankingLoadLua    string
	rankingLoadScript = journal.NewScript(rankingKeysLua, rankingLoadLua)
)

const articlesPerChunk = 500

func (s *Service) keepRankingsLoaded(ctx context.Context) {
	for {
		if err := s.loadRankings(ctx); err != nil {
			s.log.Debug("the rankings stay in SQL until the next sweep", "cause", err)
		}
		if !clock.Pause(ctx, ledger.SweepEvery) {
			return
		}
	}
}

// loadRankings fills the sorted sets from SQL, unless they are loaded or another server is loading them.
func (s *Service) loadRankings(ctx context.Context) error {
	generation, token := s.partition.Generation(), random.ID()
	var chunk []*Row
	var lastID int64
	for step := 0; ; step++ {
		articles := make([]map[string]string, len(chunk))
		for i, row := range chunk {
			articles[i], lastID = map[string]string{"id": row.Key()}, row.ID
			for order, ranking := range rankings {
				articles[i][string(order)] = strconv.FormatInt(ranking.Place(row).Key, 10)
			}
		}
		reply, err := s.partition.RunScript(ctx, rankingLoadScript, generation, journal.Args{"token": token, "step": step, "articles": articles})
		if err != nil || !reply.Is("go_on") {
			return err
		}
		if err := s.sql.Read(ctx, func(db *gorm.DB) error {
			return rankedInRedis(db).Select("id, posted_at, votes").Where("id > ?", lastID).Order("id").Limit(articlesPerChunk).Find(&chunk).Error
		}); err != nil {
			return err
		}
	}
}
