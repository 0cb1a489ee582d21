package vote

import (
	"bytes"
	"context"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/identity/pseudonym"
	"github.com/ovation/ovation/internal/store"
)

const (
	maxVoterIDs = 10000
	// isBallot tells a ballot from a vote on an article.
	isBallot = "(option_ids <> '')"
)

var errPollsClosedToModerators = fault.New(fault.Forbidden, "a moderator may read and change only votes on articles")

// Filter is the schema's VoteFilter.
type Filter struct {
	ArticleID *string     `json:"articleId,omitzero"`
	PollID    *string     `json:"pollId,omitzero"`
	OptionID  *string     `json:"optionId,omitzero"`
	VoterIDs  []string    `json:"voterIds,omitzero"`
	Network   *string     `json:"network,omitzero"`
	From      *clock.Time `json:"from,omitzero"`
	Until     *clock.Time `json:"until,omitzero"`
	Status    *Status     `json:"status,omitzero"`
	VoidID    *string     `json:"voidId,omitzero"`
}

// Search is a Filter that has been checked.
type Search struct {
	Filter
	// TargetID is the article's or the poll's id. It is empty if there can be no such target.
	TargetID string
	// lowest and highest are the ends of the network, if one was given.
	lowest, highest []byte
	voidID          *int64
	// everywhere is set if the filter has voters and no target. moderating is set for a moderator, who sees only articles.
	everywhere, moderating bool
	// followsReplacements makes the search also find the vote that has replaced a matching one. Voids and restores need that,
	// and so do their previews, which filter by status. Any other search finds the records as they were cast.
	followsReplacements bool
}

// Check refuses a filter that makes no sense.
func (f Filter) Check() (*Search, error) {
	var check input.Check
	f.ArticleID, f.PollID, f.OptionID = cleanID(f.ArticleID), cleanID(f.PollID), cleanID(f.OptionID)
	search := &Search{Filter: f, followsReplacements: f.Status != nil && *f.Status != Withdrawn}
	if f.OptionID != nil && !random.IsID(*f.OptionID) {
		check.Fail("filter.optionId", "is not the id of an option")
	}
	if f.VoidID != nil {
		number, ok := input.Number(input.Trim(*f.VoidID))
		if search.voidID = &number; !ok {
			check.Fail("filter.voidId", "is not the id of a void")
		}
	}
	switch {
	case f.ArticleID == nil && f.PollID == nil && f.VoterIDs != nil:
		search.everywhere = true
	case (f.ArticleID == nil) == (f.PollID == nil):
		check.Fail("filter", "must have exactly one of articleId and pollId, or voterIds with neither")
	case f.PollID != nil && random.IsID(*f.PollID):
		search.TargetID = *f.PollID
	case f.ArticleID != nil:
		if _, ok := input.Number(*f.ArticleID); ok {
			search.TargetID = *f.ArticleID
		}
	}
	if len(f.VoterIDs) > maxVoterIDs {
		return nil, fault.New(fault.LimitExceeded, "filter.voterIds has %d ids; the limit is %d", len(f.VoterIDs), maxVoterIDs)
	}
	for i, id := range f.VoterIDs {
		check.Exact("filter.voterIds."+strconv.Itoa(i), id, input.MaxUserID)
	}
	if f.Network != nil {
		var ok bool
		if search.lowest, search.highest, ok = networkEnds(input.Trim(*f.Network)); !ok {
			check.Fail("filter.network", "must be an address or a CIDR range, such as 203.0.113.0/24")
		}
	}
	return search, check.Err()
}

// checkFor is Check for a caller. It also turns posters' pseudonyms into their ids.
func (f Filter) checkFor(ctx context.Context, sql *store.SQL, moderating bool) (*Search, error) {
	if moderating && f.PollID != nil {
		return nil, errPollsClosedToModerators
	}
	if moderating && f.Network != nil {
		return nil, fault.New(fault.Forbidden, "a moderator sees no addresses, and so cannot filter by network")
	}
	search, err := f.Check()
	if err != nil {
		return nil, err
	}
	search.moderating = moderating
	search.VoterIDs, err = pseudonym.ResolveAll(ctx, sql, f.VoterIDs)
	return search, err
}

// cleanID undoes what copying and pasting may add to an id. Ids have no capitals and no spaces.
func cleanID(id *string) *string {
	if id == nil {
		return nil
	}
	return new(strings.ToLower(input.Trim(*id)))
}

func networkEnds(text string) (lowest, highest []byte, ok bool) {
	if address, err := netip.ParseAddr(text); err == nil {
		return addressBytes(address), addressBytes(address), true
	}
	prefix, err := netip.ParsePrefix(text)
	if err != nil {
		return nil, nil, false
	}
	lowest = addressBytes(prefix.Masked().Addr())
	highest = slices.Clone(lowest)
	for bit := range prefix.Addr().BitLen() - prefix.Bits() {
		highest[len(highest)-1-bit/8] |= 1 << (bit % 8)
	}
	return lowest, highest, true
}

// Matching narrows a query to the votes that the search finds.
func (s *Search) Matching(db *gorm.DB) *gorm.DB {
	query := db.Model(&Vote{})
	if s.everywhere {
		// A void by voter has one audit entry for each target. The id of any of those entries finds the votes of all.
		query = page.Where(query, `EXISTS (SELECT 1 FROM audit_entries AS own, audit_entries AS named
			WHERE own.id = votes.void_id AND named.id = ? AND (own.id = named.id OR own.first_id = named.first_id))`, s.voidID)
	} else {
		query = page.Where(query.Where("target_id = ?", s.TargetID), "void_id = ?", s.voidID)
	}
	if s.moderating {
		query = query.Where("NOT " + isBallot)
	}
	if s.VoterIDs != nil {
		query = query.Where("voter_id IN ?", s.VoterIDs)
	}
	if s.namesOnlyAnOption() {
		query = query.Where(s.hasOption())
	}
	switch cast := s.castConditions(); {
	case len(cast) == 0:
	case s.followsReplacements:
		query = query.Where(orReplacing(clause.And(cast...)))
	default:
		query = query.Where(clause.And(cast...))
	}
	return page.Where(query, "status = ?", s.Status)
}

// namesOnlyAnOption reports whether the search is for an option's present votes, rather than for particular voters.
// It then skips a voter who has since chosen another option. Until is ignored here, since a preview adds it to every filter.
func (s *Search) namesOnlyAnOption() bool {
	return s.OptionID != nil && s.VoterIDs == nil && s.Network == nil && s.From == nil
}

func (s *Search) hasOption() clause.Expression {
	// Option ids all have one length and no wildcard characters, so LIKE can only match a whole id.
	return gorm.Expr("option_ids LIKE ?", "%"+*s.OptionID+"%")
}

// castConditions returns the conditions on what a voter can change by voting again: the choice, the address and the time.
func (s *Search) castConditions() (conditions []clause.Expression) {
	if s.OptionID != nil {
		conditions = append(conditions, s.hasOption())
	}
	if s.lowest != nil {
		conditions = append(conditions, gorm.Expr("address >= ? AND address <= ?", s.lowest, s.highest))
		// IPv4 addresses are stored inside ::/48, and a range of IPv6 must not take them in.
		if bytes.Compare(s.lowest, lowestIPv4) < 0 {
			conditions = append(conditions, gorm.Expr("NOT (address >= ? AND address <= ?)", lowestIPv4, highestIPv4))
		}
	}
	if s.From != nil {
		conditions = append(conditions, gorm.Expr("cast_at >= ?", *s.From))
	}
	if s.Until != nil {
		conditions = append(conditions, gorm.Expr("cast_at < ?", *s.Until))
	}
	return conditions
}
