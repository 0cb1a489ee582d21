package vote

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const pollID = "abcdefghijklmnopqrst"

func TestAFilterFindsItsTarget(t *testing.T) {
	for name, row := range map[string]struct {
		filter     Filter
		target     string
		everywhere bool
	}{
		"an article":                {filter: Filter{ArticleID: new(" 12\n")}, target: "12"},
		"a pasted poll":             {filter: Filter{PollID: new(strings.ToUpper(pollID) + " ")}, target: pollID},
		"a poll's id as an article": {filter: Filter{ArticleID: new(pollID)}},
		"an article's id as a poll": {filter: Filter{PollID: new("12")}},
		"voters in an article":      {filter: Filter{ArticleID: new("12"), VoterIDs: []string{"ann"}}, target: "12"},
		"voters alone":              {filter: Filter{VoterIDs: []string{"ann"}}, everywhere: true},
	} {
		search, err := row.filter.Check()
		require.NoError(t, err, name)
		assert.Equal(t, row.target, search.TargetID, name)
		assert.Equal(t, row.everywhere, search.everywhere, name)
	}
}

func TestABadFilterIsRefusedWithItsCause(t *testing.T) {
	poll := new(pollID)
	for cause, filter := range map[string]Filter{
		"or voterIds with neither":            {},
		"exactly one of articleId and pollId": {PollID: poll, ArticleID: new("1")},
		"filter.optionId":                     {PollID: poll, OptionID: new("%")},
		"filter.voidId":                       {PollID: poll, VoidID: new("0")},
		"filter.network":                      {PollID: poll, Network: new("203.0.113.0/33")},
		"filter.voterIds.1 must not be blank": {VoterIDs: []string{"ann", ""}},
		"the limit is 10000":                  {VoterIDs: make([]string, 10_001)},
	} {
		_, err := filter.Check()
		assert.ErrorContains(t, err, cause)
	}
}
