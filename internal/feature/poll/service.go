package poll

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/coalesce"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ops/export"
	"github.com/ovation/ovation/internal/store"
)

const exportHelp = "The poll whose ballots or results to write."

var Feature = feature.Feature{
	Start: start, Verify: verifyAll,
	Exports: []export.Kind{
		{Records: "votes", Flag: "poll", Help: exportHelp, Source: exportBallots},
		{Records: "results", Flag: "poll", Help: exportHelp, Source: exportResults},
	},
}

var errNotFound = fault.Refuse(fault.NotFound, "there is no such poll").At("id")

// Service is one server's access to polls. Its callers have checked the actor's role.
type Service struct {
	partition    *ledger.Partition[Row]
	byStatus     *feature.StatusIndex[Row]
	sql          *store.SQL
	ballots      vote.Lookup
	participants ledger.ParticipantReader
	lists        *listCopies
	replaced     coalesce.Group[ballotID, map[ballotID]*vote.Vote]
	repeats      feature.Repeats[vote.Vote]
}

func start(ctx context.Context, host *feature.Host) (feature.Service, error) {
	partition, err := feature.Open(ctx, host, kind)
	if err != nil {
		return nil, err
	}
	byStatus := feature.NewStatusIndex(host, partition, kind, Row{}.TableName(), "opens_at")
	s := &Service{
		partition: partition, byStatus: byStatus, sql: host.SQL, participants: ledger.ParticipantReader{SQL: host.SQL.ForVotes(), Find: vote.Participants},
		lists: newListCopies(host.SQL.ForVotes()),
	}
	host.Background(s.announceOpenings)
	return s, nil
}

// Get returns a poll, or nil if there is none that the caller may know of.
func (s *Service) Get(ctx context.Context, id string) (*Poll, error) {
	if !random.IsID(id) {
		return nil, nil
	}
	seen, err := s.partition.Read(ctx, id)
	return pollOf(seen).shownTo(ctx), err
}

// GetAll returns, in the order asked and at one instant, those of some polls that Get would.
func (s *Service) GetAll(ctx context.Context, ids []string) ([]*Poll, error) {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !random.IsID(id) })
	polls := []*Poll{}
	if len(ids) == 0 {
		return polls, nil
	}
	found, err := s.partition.ReadAll(ctx, ids)
	var ballots page.Siblings[[]*vote.Vote]
	for _, id := range ids {
		if poll := pollOf(ledger.Seen[Row]{Entity: found.Entities[id], At: found.At}).shownTo(ctx); poll != nil {
			poll.ballots = ballots.Add(id)
			polls = append(polls, poll)
		}
	}
	return polls, err
}

var newestFirst = page.List[Row]{
	Name: "polls", IDColumn: "number",
	Place: func(row *Row) page.Place { return page.Place{ID: row.Number} },
}

type Filter struct {
	Status *Status
	Search *string
	// ForStaff takes in the unlisted polls and the drafts.
	ForStaff bool
}

func (s *Service) List(ctx context.Context, filter Filter, request page.Request) (*page.Connection[*Poll], error) {
	found, err := feature.Search(ctx, s.sql, filter.Search, Row{}.TableName(), "question")
	if err != nil {
		return nil, err
	}
	now := s.partition.Now(ctx)
	var statuses []Status
	if filter.Status != nil {
		statuses = []Status{*filter.Status}
	}
	inStage, err := feature.Narrow(ctx, s.byStatus, now, statuses...)
	if err != nil {
		return nil, err
	}
	rows, err := newestFirst.Read(ctx, s.sql, request, func(query *gorm.DB) *gorm.DB {
		if query = query.Where("removed_at IS NULL"); !filter.ForStaff {
			query = query.Where("listed AND NOT draft")
		}
		switch {
		case filter.Status == nil:
		case *filter.Status == Draft:
			query = query.Where("draft")
		default:
			query = withStatus(inStage(query), *filter.Status, now)
		}
		return found(query)
	})
	if err == nil {
		err = s.partition.Settle(ctx, now, rows.Nodes...)
	}
	if err != nil {
		return nil, err
	}
	var ballots page.Siblings[[]*vote.Vote]
	return page.Map(rows, func(row *Row) *Poll { return &Poll{Row: row, At: now, ballots: ballots.Add(row.ID)} }), nil
}

// withStatus is Poll.Status in SQL, for rows that are no drafts and may yet need settling.
func withStatus(query *gorm.DB, status Status, now clock.Time) *gorm.DB {
	return query.Where(`NOT draft AND CASE WHEN settled OR finalized_at IS NOT NULL OR closes_at <= ? THEN 'CLOSED'
		WHEN opens_at > ? THEN 'SCHEDULED' ELSE 'OPEN' END = ?`, now, now, status)
}

// Now returns the time by the clock that polls go by.
func (s *Service) Now(ctx context.Context) clock.Time { return s.partition.Now(ctx) }
