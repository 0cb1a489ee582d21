package show

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/coalesce"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/base/random"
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
	installation ledger.Installation
	polls        *poll.Service
	boards       *board.Service
	articles     *article.Service
	codes        coalesce.Group[string, map[string]*Row]
}

func start(_ context.Context, host *feature.Host) (feature.Service, error) {
	return &Service{
		installation: host.Installation,
		polls:        feature.Find[*poll.Service](host), boards: feature.Find[*board.Service](host), articles: feature.Find[*article.Service](host),
	}, nil
}

func notRemoved(db *gorm.DB) *gorm.DB { return db.Where("removed_at IS NULL") }

// find returns the show that has a value in a unique column, or nil.
func find(db *gorm.DB, column, value string) (*Row, error) {
	var rows []*Row
	if err := notRemoved(db).Where(column+" = ?", value).Find(&rows).Error; err != nil || len(rows) == 0 {
		return nil, err
	}
	return rows[0], nil
}

// Get returns a show, or nil.
func (s *Service) Get(ctx context.Context, id string) (*Show, error) {
	if !random.IsID(id) {
		return nil, nil
	}
	var row *Row
	err := s.installation.SQL.Read(ctx, func(db *gorm.DB) (err error) {
		row, err = find(db, "id", id)
		return err
	})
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
	byCode := map[string]*Row{}
	for some := range slices.Chunk(ledger.Distinct(codes), store.IDsPerStatement) {
		var rows []*Row
		if err := s.installation.SQL.Read(ctx, func(db *gorm.DB) error { return notRemoved(db).Where("code IN ?", some).Find(&rows).Error }); err != nil {
			return nil, err
		}
		for _, row := range rows {
			byCode[row.Code] = row
		}
	}
	return byCode, nil
}

var newestFirst = page.List[Row]{
	Name: "shows", IDColumn: "number",
	Place: func(row *Row) page.Place { return page.Place{ID: row.Number} },
}

// List returns a page of shows.
func (s *Service) List(ctx context.Context, request page.Request) (*page.Connection[*Show], error) {
	rows, err := newestFirst.Read(ctx, s.installation.SQL, request, notRemoved)
	if err != nil {
		return nil, err
	}
	return page.Map(rows, together()), nil
}

// hint tells every server that a show has changed. If the hint is lost, watchers still look within a second.
func (s *Service) hint(ctx context.Context, changed *Row) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), hintWithin)
	defer cancel()
	s.installation.Redis.Publish(ctx, journal.HintChannel(s.installation.ID), Topic(changed.Code))
}
