package poll

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/field"
	"github.com/ovation/ovation/internal/base/input"
)

var twoThirds = &Share{Numerator: 2, Denominator: 3, OrEqual: true}

func created(t *testing.T, given field.Input) (*Row, error) {
	in := field.Input{"question": "Q", "maxChoices": 1, "ballotsPerVoter": 1, "kind": Choice, "seats": 1, "majorityOf": ForAndAgainst, "weighted": true}
	maps.Copy(in, given)
	var check input.Check
	row := &Row{}
	Fields.Create(&check, in, row)
	require.NoError(t, check.Err())
	row.setOptions([]*OptionInput{{Label: "A", CanWin: true}, {Label: "B", CanWin: true}, {Label: "C", CanWin: true}})
	row.clearCounts()
	return row, row.checkRules(in, false)
}

func blamed(err error) string {
	if refusal := fault.AsRefusal(err); refusal != nil {
		return string(refusal.Code) + " " + refusal.Field[1]
	}
	return ""
}

func TestFieldsThatDoNotFitAreRefused(t *testing.T) {
	listed := []string{"ann"}
	for _, c := range []struct {
		in   field.Input
		want string
	}{
		{field.Input{"seats": 3, "maxChoices": 3, "quorum": twoThirds, "minVoters": 2, "voterIds": listed, "secret": true}, ""},
		{field.Input{"kind": Motion, "majority": &Share{1, 1, true}, "majorityOf": Eligible, "rollId": "r"}, ""},
		{field.Input{"kind": Rating, "ballotsPerVoter": 5}, ""},
		{field.Input{"seats": 4}, "INVALID seats"},
		{field.Input{"seats": 0}, "INVALID seats"},
		{field.Input{"kind": Motion, "seats": 2}, "INVALID seats"},
		{field.Input{"kind": Rating, "maxChoices": 2}, "INVALID maxChoices"},
		{field.Input{"majority": twoThirds}, "INVALID majority"},
		{field.Input{"majorityOf": Cast}, "INVALID majorityOf"},
		{field.Input{"kind": Motion, "majority": &Share{0, 3, true}}, "INVALID majority"},
		{field.Input{"kind": Motion, "majority": &Share{1, 0, true}}, "INVALID majority"},
		{field.Input{"kind": Motion, "majority": &Share{3, 3, false}}, "INVALID majority"},
		{field.Input{"kind": Motion, "majorityOf": Eligible}, "INVALID majorityOf"},
		{field.Input{"kind": Motion, "majorityOf": Eligible, "voterIds": listed, "ballotsPerVoter": 2}, "INVALID majorityOf"},
		{field.Input{"quorum": twoThirds}, "INVALID quorum"},
		{field.Input{"kind": Rating, "quorum": twoThirds, "voterIds": listed}, "INVALID quorum"},
		{field.Input{"kind": Rating, "minVoters": 2}, "INVALID minVoters"},
		{field.Input{"rollId": "r", "voterIds": listed}, "INVALID rollId"},
		{field.Input{"rollId": "r", "allowGuests": true}, "INVALID rollId"},
		{field.Input{"rollId": "r", "ballotsPerVoter": 2}, "INVALID ballotsPerVoter"},
		{field.Input{"secret": true}, "INVALID secret"},
		{field.Input{"secret": true, "voterIds": listed, "ballotsPerVoter": 2}, "INVALID ballotsPerVoter"},
		{field.Input{"secret": true, "voterIds": listed, "allowChange": true}, "INVALID allowChange"},
	} {
		_, err := created(t, c.in)
		assert.Equal(t, c.want, blamed(err), "%v", c.in)
	}
}

func TestAnUpdateKeepsTheRulesAndTheLocks(t *testing.T) {
	for _, c := range []struct {
		in      field.Input
		ballots int
		want    string
	}{
		{field.Input{"allowChange": true}, 0, "INVALID allowChange"},
		{field.Input{"voterIds": nil}, 1, "INVALID voterIds"},
		{field.Input{"rollId": "r"}, 0, "INVALID rollId"},
		{field.Input{"rollId": "r", "voterIds": nil}, 0, ""},
		{field.Input{"kind": Choice}, 0, "INVALID kind"},
		{field.Input{"kind": Choice, "majority": nil}, 0, ""},
		{field.Input{"kind": Motion, "majority": twoThirds, "secret": true, "listed": true}, 1, ""},
		{field.Input{"secret": false}, 1, "LOCKED secret"},
		{field.Input{"majority": nil}, 1, "LOCKED majority"},
		{field.Input{"options": []*OptionInput{{Label: "X"}, {Label: "Y"}}}, 1, "LOCKED options"},
	} {
		row, err := created(t, field.Input{"kind": Motion, "majority": twoThirds, "secret": true, "voterIds": []string{"ann"}})
		require.NoError(t, err)
		row.VoterListID, row.BallotCount = new("list"), c.ballots
		assert.Equal(t, c.want, blamed(row.update(c.in, new(*row))), "%v", c.in)
	}
}

// Each sealed poll has stored the digest of such a file.
func TestTheListOfSealedBallotsKeepsItsBytes(t *testing.T) {
	row := &Row{Options: []Option{{ID: "a", Label: "=1, \"Ann\""}, {ID: "b", Label: "李|Bo"}}}
	text, err := row.listOf([]string{"3K a b", "AC b"}).CSV()
	require.NoError(t, err)
	assert.Equal(t, "receipt,option_ids,option_labels\n3K,a|b,\"'=1, \"\"Ann\"\"|李\\|Bo\"\nAC,b,李\\|Bo\n", string(text))
}
