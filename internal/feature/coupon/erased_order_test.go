package coupon

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnErasedIDIsFoundWhereTheStoredOrderHasItsStandIn(t *testing.T) {
	for _, c := range []struct{ sent, stored, want string }{
		{"web-ann-1", "web-X-1", "ann"},
		{"ann/ann", "X/X", "ann"},
		{"ann/bob", "X/X", ""},
		{"web-ann-2", "web-X-1", ""},
		{"web-1", "web-1", ""},
		{"w", "web-X-1", ""},
	} {
		assert.Equal(t, c.want, replacedIn(c.sent, c.stored, "X"), c.sent)
	}
}
