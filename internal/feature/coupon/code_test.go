package coupon

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyASingleUseCodeMayBeTypedInGroups(t *testing.T) {
	code, ok := typedCode("abcd efgh jkmn pqrs")
	assert.True(t, ok)
	assert.Equal(t, "ABCDEFGHJKMNPQRS", code)
	_, ok = typedCode("TEN OFF")
	assert.False(t, ok)
}
