package roll

import (
	"testing"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/money"
)

func applied(t *testing.T, in UpdateInput, before Members) Members {
	var check input.Check
	change := in.clean(&check, "input.put")
	require.NoError(t, check.Err())
	after, err := change.apply(before)
	require.NoError(t, err)
	return after
}

func TestAChangeKeepsTheOrderAndCanBeRepeated(t *testing.T) {
	before := MembersOf([]string{"ann", "bob", "cy"})
	in := UpdateInput{Put: []MemberInput{{UserID: "dee"}, {UserID: "ann", ProxyID: graphql.OmittableOf(new("bob"))}}, Remove: []string{"cy", "nobody"}}
	after := applied(t, in, before)
	assert.Equal(t, Members{{1, "ann", nil, One, new("bob")}, {2, "bob", nil, One, nil}, {4, "dee", nil, One, nil}}, after)
	assert.Equal(t, after, applied(t, in, after))
	assert.Equal(t, MembersOf([]string{"ann", "bob", "cy"}), before)
}

func TestAWeightIsReadBackAsItIsWritten(t *testing.T) {
	for weight, text := range map[Weight]money.Decimal{1: "0.0001", 15000: "1.5", 333330: "33.333", 100 * One: "100", maxWeight: "1000000000"} {
		assert.Equal(t, text, weight.Decimal())
		assert.Equal(t, weight, applied(t, UpdateInput{Put: []MemberInput{{UserID: "ann", Weight: graphql.OmittableOf(&text)}}}, nil).Weight())
	}
}
