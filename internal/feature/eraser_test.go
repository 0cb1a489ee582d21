package feature

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnErasedIDIsReplacedInAKeyUnlessItIsThereByChance(t *testing.T) {
	for _, c := range []struct{ id, key, want string }{
		{"alice", "order-alice-1", "order-erased-x-1"},
		{"alice", "orderalice1alice", "ordererased-x1erased-x"},
		{"bob", "bob:1", "erased-x:1"},
		{"bob", "订单bob号", "订单erased-x号"},
		{"bob", "bobsleigh", "bobsleigh"},
		{"bob", "Bob", "Bob"},
		{"20241", "A202410", "A202410"},
		{"20241", "A-20241", "A-erased-x"},
		{"12345678", "A123456789", "Aerased-x9"},
		{"erased", "erased/1", "erased-x/1"},
	} {
		e := Erasure{UserID: c.id, StandIn: "erased-x"}
		assert.Equal(t, c.want, e.InKey(c.key))
		assert.Equal(t, c.want, e.InKey(c.want), "an erasure that is run again changes nothing more")
	}
}
