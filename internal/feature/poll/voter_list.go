package poll

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/field"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/feature/roll"
	"github.com/ovation/ovation/internal/identity/pseudonym"
)

// maxLoggedVoters keeps a page of the audit log within the cost that a result may have.
const maxLoggedVoters = 1000

var errListChanged = fault.Refuse(fault.Conflict, "the list of voters has changed since it was read; read it again").At("input", "ifVoterListId")

// VoterIDs is a list of voters in an input.
type VoterIDs []string

// MarshalJSON is for the audit log and the digest of a create. It gives a long list as its length and a hash of its lines.
func (ids VoterIDs) MarshalJSON() ([]byte, error) {
	if len(ids) <= maxLoggedVoters {
		return json.Marshal([]string(ids))
	}
	sum := sha256.Sum256([]byte(strings.Join(ids, "\n") + "\n"))
	return json.Marshal(map[string]any{"count": len(ids), "sha256": hex.EncodeToString(sum[:])})
}

// votersInput is what a create or an update says of the list of voters.
type votersInput struct {
	given bool
	ids   VoterIDs
	// ambiguous refuses the list, unless the poll has it already: a form may send back one that would be refused today.
	ambiguous error
	// ifListID is the version that the caller has read, if hasCondition.
	ifListID     *string
	hasCondition bool
}

// readVoters leaves the clean list in the input, for the log.
func (s *Service) readVoters(ctx context.Context, in field.Input) (votersInput, error) {
	pasted, err := pseudonym.ResolveAll(ctx, s.sql, field.List[string](in, "voterIds"))
	var check input.Check
	voters := votersInput{
		given: in.Has("voterIds"), ids: cleanVoterIDs(&check, pasted), ambiguous: checkLetterCase(pasted),
		ifListID: field.Get[string](in, "ifVoterListId"), hasCondition: in.Has("ifVoterListId"),
	}
	if delete(in, "ifVoterListId"); voters.given {
		in["voterIds"] = voters.ids
	}
	return voters, cmp.Or(err, check.Err())
}

// admit changes the poll's own list of voters. For a poll on a roll, followRoll does the rest.
func (r *Row) admit(tx *gorm.DB, in votersInput, before *Row) error {
	stale := in.hasCondition && !reflect.DeepEqual(in.ifListID, r.VoterListID)
	leavesRoll := before.RollID != nil && r.RollID == nil
	if r.RollID != nil && before.RollID == nil && r.VoterListID != nil && !in.given {
		return input.Invalid("input.rollId", "is for a poll with no list of voters; to drop this one's list, also set voterIds to null")
	}
	if r.RollID != nil || !in.given && !leavesRoll {
		if stale {
			return errListChanged
		}
		return r.checkGuests("input.allowGuests")
	}
	switch stored, err := roll.FindVersion(tx, r.VoterListID); {
	case err != nil:
		return err
	case !leavesRoll && (in.ids == nil) == (r.VoterListID == nil) && slices.Equal(in.ids, stored.Members.UserIDs()):
		return r.checkGuests("input.voterIds")
	case r.FinalizedAt != nil:
		return errFinal.At("input", "voterIds")
	case stale:
		return errListChanged
	case in.ambiguous != nil:
		return in.ambiguous
	}
	return r.admitOnly(tx, in.ids)
}

// cleanVoterIDs takes ids as they are pasted, and returns each once, in the order given. Nil stays nil.
func cleanVoterIDs(check *input.Check, pasted VoterIDs) VoterIDs {
	ids, seen := slices.Clone(pasted[:0]), map[string]bool{}
	for i, id := range pasted {
		if id = roll.CleanUserID(check, "input.voterIds."+strconv.Itoa(i), id); !seen[id] {
			seen[id], ids = true, append(ids, id)
		}
	}
	if len(ids) > roll.MaxMembers {
		check.Fail("input.voterIds", "has %d different ids; the limit is %d", len(ids), roll.MaxMembers)
	}
	return ids
}

func checkLetterCase(pasted []string) error {
	check, spellings := input.Check{}, roll.Spellings{}
	for i, id := range pasted {
		spellings.Add(&check, "input.voterIds."+strconv.Itoa(i), input.Trim(id))
	}
	return check.Err()
}

// admitOnly gives the poll a new list of voters, or with nil none. That is a version which belongs to no roll. The caller saves the row.
func (r *Row) admitOnly(tx *gorm.DB, ids []string) error {
	if ids == nil {
		r.EligibleCount, r.WeightOfEligible = nil, 0
		return r.useVersion(tx, nil)
	}
	members := roll.MembersOf(ids)
	id, err := roll.StoreVersion(tx, nil, members)
	if err != nil {
		return err
	}
	return cmp.Or(r.useVersion(tx, id), r.countEligible(tx, members), r.checkGuests("input.voterIds"))
}

func (r *Row) checkGuests(blamed string) error {
	if r.AllowGuests && r.VoterListID != nil {
		return input.Invalid(blamed, "would have the poll allow guests and have a list of voters; it can do only one")
	}
	return nil
}

// VoterIDs reads a poll's list of voters from SQL, or returns nil if it has none or is on a roll.
func (s *Service) VoterIDs(ctx context.Context, poll *Poll) ([]string, error) {
	if poll.VoterListID == nil || poll.RollID != nil {
		return nil, nil
	}
	version, err := readVersion(ctx, s.sql, poll.Row)
	return version.Members.UserIDs(), err
}
