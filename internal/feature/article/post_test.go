package article

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/base/input"
)

func TestAPostIsTidiedAndItsPosterHasOneOfItsVotes(t *testing.T) {
	var check input.Check
	in := PostInput{Title: " Hello\r\n", Link: "example.com/a", Groups: []string{"Go", "ＧＯ", "sql"}, Votes: new(10)}
	row := in.clean(&check, "input.")
	require.NoError(t, check.Err())
	assert.Equal(t, "Hello", row.Title)
	assert.Equal(t, "https://example.com/a", row.Link)
	assert.Equal(t, []string{"go", "sql"}, row.Groups)
	assert.Equal(t, 10, row.Votes)
	assert.Equal(t, 9, row.ImportedVotes)
}

func TestTheLimitOnGroupsCountsEachGroupOnce(t *testing.T) {
	var check input.Check
	assert.Len(t, cleanGroups(&check, "groups", []string{"a", "b", "c", "d", "e", "A"}), 5)
	require.NoError(t, check.Err())
	cleanGroups(&check, "groups", []string{"a", "b", "c", "d", "e", "f"})
	assert.EqualError(t, check.Err(), "groups has more than 5 groups")
}
