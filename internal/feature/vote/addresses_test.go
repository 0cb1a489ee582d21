package vote

import (
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAModeratorSeesNoAddressInAReason(t *testing.T) {
	for reason, want := range map[string]string{
		"bots from 203.0.113.7.":       "bots from hidden.",
		"203.0.113.0/24 and 192.0.2.1": "hidden/24 and hidden",
		"2001:db8::7: bots":            "hidden: bots",
		"from:2001:db8::7":             "from:hidden",
		"at 20:15:03, in version 1.2":  "at 20:15:03, in version 1.2",
	} {
		assert.Equal(t, want, HideAddresses(reason))
	}
}

func TestOnlyTheVoidedNetworksAddressesAreErased(t *testing.T) {
	assert.Equal(t, "erased, erased, 203.0.114.0", withoutAddressesOf(" 203.0.113.9/24 ", "203.0.113.0, 203.0.113.255, 203.0.114.0"))
}

func TestANetworksEnds(t *testing.T) {
	for network, want := range map[string][2]string{
		"203.0.113.7":    {"203.0.113.7", "203.0.113.7"},
		"203.0.113.7/21": {"203.0.112.0", "203.0.119.255"},
		"0.0.0.0/0":      {"0.0.0.0", "255.255.255.255"},
		"2001:db8::/47":  {"2001:db8::", "2001:db8:1:ffff:ffff:ffff:ffff:ffff"},
	} {
		lowest, highest, ok := networkEnds(network)
		assert.True(t, ok, network)
		assert.Equal(t, addressBytes(netip.MustParseAddr(want[0])), lowest, network)
		assert.Equal(t, addressBytes(netip.MustParseAddr(want[1])), highest, network)
	}
}

func TestASourceIsShownAsItsNetwork(t *testing.T) {
	assert.Equal(t, "203.0.113.0/24", (&Source{Prefix: addressBytes(netip.MustParseAddr("203.0.113.7"))[:15]}).Network())
	assert.Equal(t, "2001:db8:1::/48", (&Source{Prefix: addressBytes(netip.MustParseAddr("2001:db8:1:2::3"))[:6]}).Network())
}
