package show

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/coalesce"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/article"
	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/feature/poll"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/ops/export"
	"github.com/ovation/ovation/internal/store"
)

// Feature is shows. It needs polls and articles.
var Feature = feature.Feature{
	Start: start, Verify: verifyAll,
	Exports: []export.Kind{
		{Records: "results", Flag: "show", Help: exportHelp, Source: exportResults},
		{Records: "votes", Flag: "show", Help: exportHelp, Source: exportVotes},
	},
}

const exportHelp = "The id or the code of the show whose results or votes to write."

// hintWithin keeps a Redis that has gone silent from holding up the reply to a change that is in SQL already.
const hintWithin = time.Second

// Service is one server's access to shows. Its callers have checked the actor's role.
type Service struct {
	feature.Table[Row]
	installation ledger.Installation
	polls        *poll.Service
	boards       *board.Service
	articles     *article.Service
	codes        coalesce.Group[string, map[string]*Row]
}

func start(_ context.Context, host *feature.Host) (feature.Service, error) {
	return &Service{
		Table: feature.Table[Row]{SQL: host.SQL, Noun: "show"}, installation: host.Installation,
		polls: feature.Find[*poll.Service](host), boards: feature.Find[*board.Service](host), articles: feature.Find[*article.Service](host),
	}, nil
}

// Get returns a show, or nil.
func (s *Service) Get(ctx context.Context, id string) (*Show, error) {
	row, err := s.Table.Get(ctx, id)
	return showOf(row), err
}

// GetByCode returns the show with a code as a person typed it, or nil. All who ask at once share one query,
// whatever their codes, so neither a crowd nor a flood of wrong codes takes more than one connection.
func (s *Service) GetByCode(ctx context.Context, typed string) (*Show, error) {
	code, ok := input.Code(typed)
	if !ok {
		return nil, nil
	}
	rows, err := s.codes.Do(ctx, "", code, s.readCodes)
	return showOf(rows[code]), err
}

func (s *Service) readCodes(ctx context.Context, codes []string) (map[string]*Row, error) {
	var rows []*Row
	err := s.SQL.Read(ctx, func(db *gorm.DB) error {
		return store.Lookup(db, store.Values(ledger.Distinct(codes)), "shows", "code = wanted.item AND removed_at IS NULL").Select("found.*").Find(&rows).Error
	})
	byCode := make(map[string]*Row, len(rows))
	for _, row := range rows {
		byCode[row.Code] = row
	}
	return byCode, err
}

func (s *Service) List(ctx context.Context, request page.Request) (*page.Connection[*Show], error) {
	rows, err := s.Table.List(ctx, request)
	if err != nil {
		return nil, err
	}
	return page.Map(rows, together()), nil
}

// announce tells every server that a show has changed, and returns it. If the hint is lost, watchers still look within a second.
func (s *Service) announce(ctx context.Context, changed *Row) *Show {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), hintWithin)
	defer cancel()
	s.installation.Redis.Publish(ctx, journal.HintChannel(s.installation.ID), Topic(changed.Code))
	return showOf(changed)
}
