package transport

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/realclientip/realclientip-go"
)

func peerOf(r *http.Request) netip.Addr {
	remote, _ := netip.ParseAddrPort(r.RemoteAddr)
	return remote.Addr().Unmap().WithZone("")
}

// clientAddress believes X-Forwarded-For only from a trusted proxy.
func (s *Server) clientAddress(r *http.Request) netip.Addr {
	peer := peerOf(r)
	forwardedFor := r.Header["X-Forwarded-For"]
	// The other two headers are never believed, but they show that the peer is a proxy.
	if forwardedFor == nil && r.Header["Forwarded"] == nil && r.Header["X-Real-Ip"] == nil {
		return peer
	}
	warning := "votes get the address of a peer that says it is a proxy; if it is yours, add it to OVATION_TRUSTED_PROXIES"
	if s.trusts(peer) {
		if client := s.forwardedClient(forwardedFor); client.IsValid() {
			return client
		}
		warning = "votes get the address of one of OVATION_TRUSTED_PROXIES, which must put the client's address last in X-Forwarded-For"
	}
	if s.proxyLogRate.Take(warning) == nil {
		s.Log.Warn(warning, "peer", peer)
	}
	return peer
}

// forwardedClient goes back through the hops, each of which was written by the one after it, and so is believed only
// if that one is trusted. When all are trusted, the client is the first. It returns the zero Addr if it can read none.
func (s *Server) forwardedClient(forwardedFor []string) (client netip.Addr) {
	hops := strings.FieldsFunc(strings.Join(forwardedFor, ","), func(r rune) bool { return r == ',' })
	for _, hop := range slices.Backward(hops) {
		parsed, err := realclientip.ParseIPAddr(strings.TrimSpace(hop))
		if err != nil || parsed.IP.IsUnspecified() {
			break
		}
		address, _ := netip.AddrFromSlice(parsed.IP)
		if client = address.Unmap(); !s.trusts(client) {
			break
		}
	}
	return client
}

func (s *Server) trusts(address netip.Addr) bool {
	return slices.ContainsFunc(s.TrustedProxies, func(proxy netip.Prefix) bool { return proxy.Contains(address) })
}
