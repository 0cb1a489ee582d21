// Package poll has the rules of polls and their ballots.
package poll

import (
	"context"
	"slices"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/field"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/roll"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ledger"
)

// Status is a value of the schema's PollStatus.
type Status string

const (
	Draft     Status = "DRAFT"
	Scheduled Status = "SCHEDULED"
	Open      Status = "OPEN"
	Closed    Status = "CLOSED"
)

// Visibility is a value of the schema's ResultsVisibility.
type Visibility string

// Who sees the counts besides staff and displays.
const (
	Always     Visibility = "ALWAYS"
	AfterVote  Visibility = "AFTER_VOTE"
	AfterClose Visibility = "AFTER_CLOSE"
	Hidden     Visibility = "HIDDEN"
)

// Kind is a value of the schema's PollKind.
type Kind string

// What a poll can decide.
const (
	Choice Kind = "CHOICE"
	Motion Kind = "MOTION"
	Rating Kind = "RATING"
)

// MajorityBase is a value of the schema's MajorityBase.
type MajorityBase string

// What a motion's majority is a share of.
const (
	ForAndAgainst MajorityBase = "FOR_AND_AGAINST"
	Cast          MajorityBase = "CAST"
	Eligible      MajorityBase = "ELIGIBLE"
)

// Share is more than a fraction, or with OrEqual at least it.
type Share struct {
	Numerator   int  `json:"numerator"`
	Denominator int  `json:"denominator"`
	OrEqual     bool `json:"orEqual"`
}

// Row is a poll as SQL and its head hold it. The tag `field` declares what an admin sets; package field explains it.
type Row struct {
	ID string
	feature.Creation
	Question          string      `field:"question,locked,max=500"`
	Options           []Option    `field:"options,custom" gorm:"serializer:json"`
	OpensAt           clock.Time  `field:"opensAt"`
	ClosesAt          *clock.Time `field:"closesAt"`
	MaxChoices        int         `field:"maxChoices,locked"`
	BallotsPerVoter   int         `field:"ballotsPerVoter,locked,min=1,max=1000"`
	AllowGuests       bool        `field:"allowGuests"`
	Listed            bool        `field:"listed"`
	ResultsVisibility Visibility  `field:"resultsVisibility"`
	Draft             bool        `field:"draft,locked,default=false"`
	AllowChange       bool        `field:"allowChange,default=false"`
	// VoterListID names the present version of its list of voters. It and EligibleCount are nil if it has none.
	VoterListID *string      `field:"voterIds,custom"`
	Kind        Kind         `field:"kind,locked,default=CHOICE"`
	Seats       int          `field:"seats,locked,default=1"`
	Majority    *Share       `field:"majority,locked" gorm:"serializer:json" json:",omitzero"`
	MajorityOf  MajorityBase `field:"majorityOf,locked,default=FOR_AND_AGAINST"`
	Quorum      *Share       `field:"quorum,locked" gorm:"serializer:json" json:",omitzero"`
	MinVoters   *int         `field:"minVoters,locked,min=1" json:",omitzero"`
	RollID      *string      `field:"rollId,locked" json:",omitzero"`
	Weighted    bool         `field:"weighted,locked,default=true"`
	Secret      bool         `field:"secret,locked,default=false" json:",omitzero"`

	FinalizedAt *clock.Time
	RemovedAt   *clock.Time
	// BallotsDigest is set when a secret poll is sealed.
	BallotsDigest *string `json:",omitzero"`
	// The rest, apart from Counts, change only under a hold, so Lua need not keep them.
	EligibleCount    *int
	WeightOfEligible roll.Weight `gorm:"column:eligible_weight" json:",omitzero"`
	VoidedCount      int
	VoidRevision     int
	Settled          bool
	Counts           `json:"-"`
}

// Fields is what a create or an update of a poll may give.
var Fields = field.Of[Row]()

func (Row) TableName() string { return "polls" }

func (r *Row) positionOf(optionID string) int {
	return slices.IndexFunc(r.Options, func(option Option) bool { return option.ID == optionID })
}

// Option is one thing to vote for.
type Option struct {
	ID        string  `json:"id"`
	Label     string  `json:"label"`
	ImageURL  *string `json:"imageUrl,omitzero"`
	CannotWin bool    `json:"cannotWin,omitzero"`
}

// CanWin is stored as its opposite, since the options of older polls have no such field.
func (o Option) CanWin() bool { return !o.CannotWin }

// chosenAlone has the ids of the options that share a ballot with no other: those such as "Abstain", where another can win.
func (r *Row) chosenAlone() map[string]bool {
	alone := map[string]bool{}
	for _, option := range r.Options {
		if option.CannotWin {
			alone[option.ID] = true
		}
	}
	if len(alone) == len(r.Options) {
		return nil
	}
	return alone
}

// Poll is a poll at one instant.
type Poll struct {
	*Row
	At clock.Time

	// spent is set on the reply to a ballot, whose verdict has said how many ballots the caller has spent.
	spent *int
	// onlyBallot is set on the reply to a ballot if the caller can have no other.
	onlyBallot *vote.Vote
	ballots    *page.Siblings[[]*vote.Vote]
}

func pollOf(seen ledger.Seen[Row]) *Poll {
	if seen.Entity == nil {
		return nil
	}
	return &Poll{Row: seen.Entity, At: seen.At, ballots: new(page.Siblings[[]*vote.Vote]).Add(seen.Entity.ID)}
}

// shownTo is the one rule for who may know of a poll. It returns nil for a removed one, and for a draft unless ctx is the staff's.
func (p *Poll) shownTo(ctx context.Context) *Poll {
	if p == nil || p.RemovedAt != nil || (p.Draft && !identity.IsStaff(ctx)) {
		return nil
	}
	return p
}

// Status says where the poll stands at its instant.
func (p *Poll) Status() Status {
	switch {
	case p.Draft:
		return Draft
	case p.Settled:
		return Closed
	case p.At < p.OpensAt:
		return Scheduled
	}
	return Open
}
