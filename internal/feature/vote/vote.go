// Package vote keeps the archived votes and ballots: their rows, and how staff search, void and restore them.
package vote

import (
	"net/netip"
	"strings"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/feature/roll"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ledger/journal"
)

// Status is a value of the schema's VoteStatus.
type Status string

const (
	Counted   Status = "COUNTED"
	Withdrawn Status = "WITHDRAWN"
	Voided    Status = "VOIDED"
)

// Vote is a vote on an article or a ballot in a poll.
type Vote struct {
	TargetID string
	ID       int64 `gorm:"primaryKey;autoIncrement:false"`
	VoterID  string
	Guest    bool
	// Slot is 0 where a voter has one vote, else 1, 2, and so on. It is nil once the vote is withdrawn.
	Slot *int64
	// Choices is the ids of the options, separated by spaces.
	Choices        string `gorm:"column:option_ids"`
	IdempotencyKey string
	// Address has 16 bytes, an IPv4 address in its IPv6 form, or is nil.
	Address    []byte
	CastAt     clock.Time
	Status     Status
	VoidReason *string
	// Replaces is the id of the ballot that was withdrawn for this one, and whose slot it has taken.
	Replaces *int64
	// Weight is nil unless the poll is weighted.
	Weight *roll.Weight
	// CastBy is the proxy who cast it, if one did.
	CastBy *string
	// Secret is a secret ballot's receipt and choices, separated by spaces, until its poll is sealed.
	Secret *string
	// Receipt is set only on the reply to the ballot's sender.
	Receipt *string `gorm:"-"`
}

// Undisclosed stands in Choices for those of a secret ballot, so whatever lists, filters or exports ballots finds none.
// It is not empty, since that marks a vote on an article.
const Undisclosed = " "

// CountsFor returns the vote's weight.
func (v *Vote) CountsFor() roll.Weight {
	if v.Weight == nil {
		return roll.One
	}
	return *v.Weight
}

// Of returns the counted vote that an effect makes.
func Of(applied *journal.Effect, slot int64, choices string) Vote {
	return Vote{
		TargetID: applied.Entity, ID: applied.ID, VoterID: applied.Voter.ID, Guest: applied.Voter.Guest, Slot: &slot, Choices: choices,
		IdempotencyKey: applied.Key, Address: addressBytes(applied.Address), CastAt: applied.At, Status: Counted,
	}
}

// VoterOf gives a provider's anonymous user the voter that they will be once signed up, so that signing up brings no new vote.
func VoterOf(caller *identity.Caller) journal.Voter {
	return journal.Voter{ID: caller.ID, Guest: caller.Guest && !caller.Anonymous}
}

func (v *Vote) Voter() journal.Voter { return journal.Voter{ID: v.VoterID, Guest: v.Guest} }

func (v *Vote) ParticipantID() journal.ParticipantID {
	return journal.ParticipantID{Entity: v.TargetID, Voter: v.Voter()}
}

// OptionIDs returns the chosen options, of which a vote on an article has none.
func (v *Vote) OptionIDs() []string { return strings.Fields(v.Choices) }

// IP returns the voter's address, or nil once it is erased.
func (v *Vote) IP() *string {
	address, ok := netip.AddrFromSlice(v.Address)
	if !ok {
		return nil
	}
	return new(address.Unmap().String())
}

func addressBytes(address netip.Addr) []byte {
	if !address.IsValid() {
		return nil
	}
	return new(address.As16())[:]
}
