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
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/identity/pseudonym"
	"github.com/ovation/ovation/internal/store"
)

const (
	maxListedVoters = 10000
	// maxLoggedVoters keeps a page of the audit log within the cost that a result may have.
	maxLoggedVoters = 1000
)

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

// voterList is one version of a poll's list of voters.
type voterList struct {
	PollID   string
	ListID   string
	VoterIDs []string `gorm:"column:voter_ids;serializer:json"`
}

// votersInput is what a create or an update says of the list of voters.
type votersInput struct {
	given bool
	ids   VoterIDs
	// ambiguous refuses the list, unless the poll has it already: a form may send back one that would be refused today.
	ambiguous error
	ifListID  input.Optional[string]
}

// readVoters leaves the clean list in the input, for the log.
func (s *Service) readVoters(ctx context.Context, in field.Input) (votersInput, error) {
	pasted, err := pseudonym.ResolveAll(ctx, s.sql, field.List[string](in, "voterIds"))
	var check input.Check
	voters := votersInput{
		given: in.Has("voterIds"), ids: cleanVoterIDs(&check, pasted), ambiguous: checkLetterCase(pasted),
		ifListID: input.Optional[string]{Given: in.Has("ifVoterListId"), Value: field.Get[string](in, "ifVoterListId")},
	}
	if delete(in, "ifVoterListId"); voters.given {
		in["voterIds"] = voters.ids
	}
	return voters, cmp.Or(err, check.Err())
}

// admit changes who may vote.
func (r *Row) admit(tx *gorm.DB, in votersInput) error {
	stale := in.ifListID.Given && !reflect.DeepEqual(in.ifListID.Value, r.VoterListID)
	if !in.given {
		if stale {
			return errListChanged
		}
		return r.checkGuests("input.allowGuests")
	}
	switch stored, err := findVoterList(tx, r.ID); {
	case err != nil:
		return err
	case (in.ids == nil) == (r.VoterListID == nil) && slices.Equal(in.ids, stored.VoterIDs):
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
		id, path := input.Trim(id), "input.voterIds."+strconv.Itoa(i)
		if strings.ContainsAny(id, "\t\r\n") {
			check.Fail(path, "has a tab or a line end inside it; give one id in each item")
		}
		if !seen[id] {
			seen[id], ids = true, append(ids, check.Exact(path, id, input.MaxUserID))
		}
	}
	if len(ids) > maxListedVoters {
		check.Fail("input.voterIds", "has %d different ids; the limit is %d", len(ids), maxListedVoters)
	}
	return ids
}

// checkLetterCase refuses two e-mail addresses that differ only in letter case. They are one person, who would count twice
// among the eligible, and nothing says which spelling their token has. Other ids, such as random ones, may well differ in that way.
func checkLetterCase(pasted []string) error {
	spellings := map[string]string{}
	for i, id := range pasted {
		if id = input.Trim(id); !strings.Contains(id, "@") {
			continue
		}
		folded := strings.ToLower(id)
		if earlier, seen := spellings[folded]; seen && earlier != id {
			return input.Invalid("input.voterIds."+strconv.Itoa(i),
				"is %q, which differs from %q only in letter case; keep the one that this voter's token has", id, earlier)
		}
		spellings[folded] = id
	}
	return nil
}

// admitOnly gives the poll a new list of voters, or with nil none. The caller saves the row.
func (r *Row) admitOnly(tx *gorm.DB, ids []string) error {
	if err := r.setVoterList(tx, ids); err != nil {
		return err
	}
	if r.EligibleCount = nil; ids == nil {
		return nil
	}
	eligible, err := r.countEligible(tx, ids)
	r.EligibleCount = &eligible
	return cmp.Or(err, r.checkGuests("input.voterIds"))
}

// setVoterList stores a version of the poll's list, or with nil removes it.
func (r *Row) setVoterList(tx *gorm.DB, ids []string) error {
	if r.VoterListID != nil {
		if err := tx.Delete(&voterList{}, "poll_id = ?", r.ID).Error; err != nil {
			return err
		}
	}
	if r.VoterListID = nil; ids == nil {
		return nil
	}
	r.VoterListID = new(random.ID())
	return tx.Create(&voterList{PollID: r.ID, ListID: *r.VoterListID, VoterIDs: ids}).Error
}

func (r *Row) checkGuests(blamed string) error {
	if r.AllowGuests && r.VoterListID != nil {
		return input.Invalid(blamed, "would have the poll allow guests and have a list of voters; it can do only one")
	}
	return nil
}

// VoterIDs reads a poll's list of voters from SQL, or returns nil if it has none.
func (s *Service) VoterIDs(ctx context.Context, poll *Poll) ([]string, error) {
	if poll.VoterListID == nil {
		return nil, nil
	}
	list, err := readVoterList(ctx, s.sql, poll.ID)
	return list.VoterIDs, err
}

func readVoterList(ctx context.Context, sql *store.SQL, pollID string) (list voterList, err error) {
	err = sql.Read(ctx, func(db *gorm.DB) error {
		list, err = findVoterList(db, pollID)
		return err
	})
	return list, err
}

// findVoterList returns the zero value for a poll with none.
func findVoterList(db *gorm.DB, pollID string) (list voterList, err error) {
	err = db.Find(&list, "poll_id = ?", pollID).Error
	return list, err
}

// IsEligible reports whether a user is on the poll's list of voters, or it has none.
func (s *Service) IsEligible(ctx context.Context, poll *Poll, userID string) (bool, error) {
	list, err := s.lists.of(ctx, poll.Row)
	return list == nil || list.has(userID), err
}
