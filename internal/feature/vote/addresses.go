package vote

import (
	"bytes"
	"net/netip"
	"regexp"
	"strings"

	"github.com/ovation/ovation/internal/base/input"
)

// These replace an address in the audit log. Blanking a filter's network instead would make it look like a void of every vote.
const (
	erased = "erased"
	hidden = "hidden"
)

// addressLike finds what may be an IPv4 or an IPv6 address in a sentence.
var addressLike = regexp.MustCompile(`\d+(\.\d+){3}|(?i)(\b[\da-f]{1,4})?(:[\da-f]{0,4}){1,7}:(\d+(\.\d+){3}|[\da-f]{1,4})?`)

// withoutAddressesOf erases a network's addresses from the reason for a void, where an admin may have repeated them.
func withoutAddressesOf(network, reason string) string {
	lowest, highest, _ := networkEnds(input.Trim(network))
	return replaceAddresses(reason, erased, func(address netip.Addr) bool {
		return bytes.Compare(lowest, addressBytes(address)) <= 0 && bytes.Compare(addressBytes(address), highest) <= 0
	})
}

// HideAddresses keeps from a moderator the addresses that an admin has written in a reason.
func HideAddresses(reason string) string {
	return replaceAddresses(reason, hidden, func(netip.Addr) bool { return true })
}

func replaceAddresses(text, with string, chosen func(netip.Addr) bool) string {
	return addressLike.ReplaceAllStringFunc(text, func(found string) string {
		// The match may include a colon of the sentence, as in "2001:db8::7: bots" and "from:2001:db8::7".
		for _, written := range []string{found, strings.TrimSuffix(found, ":"), strings.TrimPrefix(found, ":")} {
			if address, err := netip.ParseAddr(written); err == nil && chosen(address) {
				return strings.Replace(found, written, with, 1)
			}
		}
		return found
	})
}
