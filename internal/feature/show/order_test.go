package show

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/base/input"
)

func TestAnEditMustHaveBeenMadeFromTheStoredOrder(t *testing.T) {
	stored, removed := []string{"a", "gone", "b"}, []string{"gone"}
	passes := func(from, to []string) bool {
		return UpdateInput{IfPollIDs: from, PollIDs: to}.checkUnchanged(stored, removed) == nil
	}
	assert.True(t, passes(nil, []string{"c"}), "it has no condition")
	assert.True(t, passes([]string{"a", "b"}, []string{"c"}), "no reader is given a removed poll")
	assert.True(t, passes([]string{"a"}, []string{"a", "b"}), "it is a repeat")
	assert.False(t, passes([]string{"b", "a"}, []string{"c"}))
	assert.False(t, passes([]string{}, nil))
}

func TestARunningOrderHasEachPollOnceAndAHundredAtMost(t *testing.T) {
	problem := func(ids ...string) error {
		var check input.Check
		checkOrder(&check, ids)
		return check.Err()
	}
	assert.NoError(t, problem("a", "b"))
	assert.ErrorContains(t, problem("a", "b", "a"), "in the running order already")
	assert.ErrorContains(t, problem(make([]string, maxPolls+1)...), "up to 100 polls")
}

func TestACodeHasOneSpellingInTheRowTheInputAndTheTopic(t *testing.T) {
	for _, typed := range []string{"GALA-27", " gala-27\n", "ＧＡＬＡ-２７"} {
		var check input.Check
		in := CreateInput{Title: "Gala", Code: &typed}
		row := in.clean(&check)
		require.NoError(t, check.Err())
		assert.Equal(t, []string{"GALA-27", "GALA-27", "show:GALA-27"}, []string{row.Code, *in.Code, Topic(typed)})
	}
	made := (&CreateInput{Title: "Gala"}).clean(&input.Check{}).Code
	assert.Len(t, made, generatedCodeLength)
	assert.Equal(t, "show:"+made, Topic(strings.ToLower(made)))
}
