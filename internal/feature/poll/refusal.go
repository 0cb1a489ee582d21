package poll

import (
	"slices"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/ledger"
)

var errNotProxy = fault.Refuse(fault.NotEligible, "you are not that member's proxy in this poll").At("onBehalfOf")

// refusal puts one of Lua's verdicts into words. The poll is nil if the voter may not know of it.
func refusal(reason fault.Reason, poll *Poll, ballot Ballot) error {
	switch reason {
	case fault.AlreadyVoted:
		if ballot.Proxy != nil {
			return fault.Refuse(reason, "that member has no ballot left in this poll")
		}
		return fault.Refuse(reason, "you have no ballot left in this poll")
	case fault.VotingClosed:
		return fault.Refuse(reason, "this poll has closed")
	case fault.VotingNotOpen:
		if poll == nil || poll.Draft {
			return fault.Refuse(reason, "this poll has not opened")
		}
		return fault.Refuse(reason, "this poll opens at %s", poll.OpensAt)
	case fault.SignInRequired:
		return fault.Refuse(reason, "this poll takes no ballots from guests; sign in")
	case fault.Banned:
		if ballot.Proxy == nil {
			return fault.Refuse(reason, "this member has been erased")
		}
		return fault.Refuse(reason, "that member is banned").At("onBehalfOf")
	case fault.NotEligible:
		if ballot.Proxy != nil {
			return errNotProxy
		}
		return fault.Refuse(reason, "you are not on this poll's list of voters")
	case fault.Locked:
		if poll.AllowChange {
			return fault.Refuse(reason, "you have made the %d changes that one voter may in a poll", maxChanges).At("replaces")
		}
		return fault.Refuse(reason, "this poll allows no change of a ballot").At("replaces")
	case fault.NotVoted:
		return fault.Refuse(reason, "that is not a counted ballot of yours in this poll").At("replaces")
	case "KEY_NEEDED":
		if ballot.Replaces != nil {
			return input.Invalid("idempotencyKey", "is required to replace a ballot")
		}
		return input.Invalid("idempotencyKey", "is required, since a voter has %d ballots in this poll", poll.BallotsPerVoter)
	case "KEY_TOO_SHORT":
		return input.Invalid("idempotencyKey", "must be random, with %d characters or more, since its repeat gets a secret ballot's receipt", minSecretKey)
	case "BAD_CHOICE":
		return badChoice(poll, ballot.OptionIDs)
	case "NOT_ALONE":
		return notAlone(poll, ballot.OptionIDs)
	case fault.NotFound:
		return errNotFound
	default:
		return ledger.UnknownRefusal(string(reason))
	}
}

func badChoice(poll *Poll, optionIDs []string) error {
	const path = "optionIds"
	if len(optionIDs) == 0 {
		return input.Invalid(path, "must name an option")
	}
	// A fault shows within one more id than the poll has options, however long the list.
	for i, id := range optionIDs {
		if poll.positionOf(id) < 0 {
			return input.Invalid(path, "names %.40q, which is not an option of this poll", id)
		}
		if slices.Contains(optionIDs[:i], id) {
			return input.Invalid(path, "names an option twice")
		}
	}
	return input.Invalid(path, "names %d options; this poll allows %d", len(optionIDs), poll.MaxChoices)
}

func notAlone(poll *Poll, optionIDs []string) error {
	var label string
	for _, option := range poll.Options {
		if option.CannotWin && slices.Contains(optionIDs, option.ID) {
			label = option.Label
		}
	}
	return input.Invalid("optionIds", "names %.40q beside another option; one that cannot win is chosen alone", label)
}
