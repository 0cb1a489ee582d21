package pass

import (
	"crypto/sha256"
	"testing"

	"github.com/stretchr/testify/assert"
)

// Hashes are stored, and a repeat works its codes out again, so neither may change between releases.
func TestCodesAndTheirHashesKeepTheirForm(t *testing.T) {
	seed := sha256.Sum256([]byte("entropy"))
	assert.Equal(t, "9MT7-EPXY-99HW-7U9H-PYJA", codeFrom(seed[:]))
	hash, ok := hashOf("7taa-fejw-jldj-flt7-33wh")
	assert.True(t, ok)
	assert.Equal(t, "c4b223fda866b5b5a082c39b6c4223ec", hash)
}
