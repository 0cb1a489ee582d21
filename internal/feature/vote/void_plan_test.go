package vote

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAVoidsStepsAreBoundedAndHaveEachVoteOnce(t *testing.T) {
	for _, size := range [][3]int{{1, 1, 1}, {300, 2*targetsPerHold + 1, 7}, {2 * votesPerHold, 3, 5000}, {2 * votesPerHold, 150, 1}} {
		votes, articles, ballotEvery := size[0], size[1], size[2]
		var chosen []chosenVote
		want := map[int64]string{}
		for id := range votes {
			vote := chosenVote{ID: int64(id), TargetID: strconv.Itoa(1 + id%articles)}
			if id%ballotEvery == 0 {
				vote.TargetID, vote.IsBallot = pollID, true
			}
			chosen, want[vote.ID] = append(chosen, vote), vote.TargetID
		}

		got, total, pollsBegun := map[int64]string{}, 0, false
		for _, step := range (&flipper{search: &Search{}}).divide(chosen) {
			assert.False(t, pollsBegun && !step.inPolls, "articles come before polls")
			pollsBegun = step.inPolls
			before := total
			for target, ids := range step.targets {
				assert.Equal(t, target.id == pollID, step.inPolls)
				for _, id := range ids {
					got[id], total = target.id, total+1
				}
			}
			assert.LessOrEqual(t, total-before, votesPerHold)
			assert.LessOrEqual(t, len(step.targets), targetsPerHold)
		}
		assert.Equal(t, want, got)
		assert.Equal(t, votes, total)
	}
}
