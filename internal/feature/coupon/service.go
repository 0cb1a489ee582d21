package coupon

import (
	"context"
	"log/slog"

	lru "github.com/hashicorp/golang-lru/v2"
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/coalesce"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/ops/export"
	"github.com/ovation/ovation/internal/store"
)

const exportHelp = "The coupon whose records to write. By default, all."

// Feature is coupons. It needs polls.
var Feature = feature.Feature{
	Start: start, Verify: verifyAll,
	Exports: []export.Kind{
		{Records: "claims", Flag: "coupon", Help: exportHelp, Optional: true, Source: exportClaims},
		{Records: "redemptions", Flag: "coupon", Help: exportHelp, Optional: true, Source: exportRedemptions},
		{Records: "adjustments", Flag: "coupon", Help: exportHelp, Optional: true, Source: exportAdjustments},
		{Records: "totals", Flag: "coupon", Help: exportHelp, Optional: true, During: exportTotals},
		{Records: "codes", Flag: "coupon", Help: exportHelp, AdminOnly: true, Source: exportCodes},
	},
}

const rememberedCoupons = 10000

var errNotFound = fault.Refuse(fault.NotFound, "there is no such coupon").At("id")

type Polls interface {
	// Keep reports whether there is such a poll, which then cannot be removed until the transaction ends.
	Keep(tx *gorm.DB, pollID string) (exists bool, err error)
	Participants(ctx context.Context, wanted []journal.ParticipantID) (ledger.Participants, error)
}

// Service is one server's access to coupons. Its callers have checked the actor's role.
type Service struct {
	partition   *ledger.Partition[Row]
	byStatus    *feature.StatusIndex[Row]
	sql         *store.SQL
	log         *slog.Logger
	polls       Polls
	checkErased func(userID string) error
	// requiredPolls caches the poll in which a coupon needs a ballot, which never changes. Without it each claim would go to Redis twice.
	requiredPolls *lru.Cache[string, string]
	// Each of these lets the calls that come at once share one of their steps.
	lookups, screenings, held, unheld coalesce.Group[*call, struct{}]
}

func start(ctx context.Context, host *feature.Host) (feature.Service, error) {
	requiredPolls, err := lru.New[string, string](rememberedCoupons)
	if err != nil {
		return nil, err
	}
	partition, err := feature.Open(ctx, host, kind)
	if err != nil {
		return nil, err
	}
	s := &Service{
		partition: partition, byStatus: feature.NewStatusIndex(host, partition, kind, table, "starts_at"), sql: host.SQL, log: host.Log,
		polls: feature.Find[Polls](host), checkErased: host.CheckErased, requiredPolls: requiredPolls,
	}
	host.InBatches(ledger.SweepEvery, releasePause, s.releaseDue)
	return s, nil
}

// Get returns a coupon, or nil.
func (s *Service) Get(ctx context.Context, id string) (*Coupon, error) {
	if !random.IsID(id) {
		return nil, nil
	}
	seen, err := s.partition.Read(ctx, id)
	return couponOf(seen), err
}

// GetByCode returns the coupon with a code, its own or a single-use one, as a person typed it, or nil.
func (s *Service) GetByCode(ctx context.Context, typed string) (*Coupon, error) {
	code, ok := typedCode(typed)
	if !ok {
		return nil, nil
	}
	id, err := store.Result(ctx, s.sql.Read, func(db *gorm.DB) (string, error) { return couponOfCode(db, code) })
	if err != nil {
		return nil, err
	}
	return s.Get(ctx, id)
}

type Filter struct {
	// Statuses is nil for any status.
	Statuses       []Status
	RequiresPollID *string
	Search         *string
	Unlisted       bool
}

func (s *Service) List(ctx context.Context, filter Filter, request page.Request) (*page.Connection[*Coupon], error) {
	found, err := feature.Search(ctx, s.sql, filter.Search, table, "name", "code")
	if err != nil {
		return nil, err
	}
	now, statuses := s.partition.Now(ctx), ledger.Distinct(filter.Statuses)
	inStage, err := feature.Narrow(ctx, s.byStatus, now, statuses...)
	if err != nil {
		return nil, err
	}
	rows, err := feature.NewestFirst[Row](table).Read(ctx, s.sql, request, func(query *gorm.DB) *gorm.DB {
		if !filter.Unlisted {
			query = query.Where("listed")
		}
		if filter.Statuses != nil {
			// This is Coupon.Status in SQL, for rows that may yet need settling.
			query = inStage(query).Where(`CASE WHEN settled OR ends_at <= ? THEN 'EXPIRED' WHEN paused THEN 'PAUSED' WHEN starts_at > ? THEN 'SCHEDULED'
				WHEN claimed_count = total_count THEN 'SOLD_OUT' ELSE 'ACTIVE' END IN ?`, now, now, statuses)
		}
		return page.Where(found(query), "requires_poll_id = ?", filter.RequiresPollID)
	})
	if err == nil {
		err = s.partition.Settle(ctx, now, rows.Nodes...)
	}
	if err != nil {
		return nil, err
	}
	return page.Map(rows, together(now)), nil
}

// UsedCount returns how many of a coupon's claims are redeemed and not refunded.
func (s *Service) UsedCount(ctx context.Context, coupon *Coupon) (int, error) {
	used, err := coupon.used.Get(coupon.ID, func(ids []string) (map[string]int, error) {
		return s.counts(ctx, "SELECT id, used_count AS n FROM coupons WHERE id IN ?", ids)
	})
	// This is read after the stock, and must not show a use of a claim that the stock does not show yet.
	return min(used, coupon.ClaimedCount), err
}

// ClaimsLeft returns how many more times the caller may claim a coupon, whatever its stock and status.
func (s *Service) ClaimsLeft(ctx context.Context, callerID string, coupon *Coupon) (int, error) {
	claimed, err := coupon.claimed.Get(coupon.ID, func(ids []string) (map[string]int, error) {
		return s.counts(ctx, "SELECT coupon_id AS id, COUNT(*) AS n FROM claims WHERE user_id = ? AND coupon_id IN ? AND released_at IS NULL GROUP BY coupon_id", callerID, ids)
	})
	return coupon.ClaimsPerUser - claimed, err
}

func (s *Service) counts(ctx context.Context, query string, args ...any) (map[string]int, error) {
	var rows []struct {
		ID string
		N  int
	}
	err := s.sql.Scan(ctx, &rows, query, args...)
	counts := make(map[string]int, len(rows))
	for _, row := range rows {
		counts[row.ID] = row.N
	}
	return counts, err
}
