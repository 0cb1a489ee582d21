package transport

import (
	"log/slog"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/realclientip/realclientip-go"
	"golang.org/x/time/rate"
)

// proxyWarningInterval is long because every request through a proxy that is set up wrongly would warn.
const proxyWarningInterval = time.Hour

// proxies knows whose X-Forwarded-For to believe.
type proxies struct {
	trusted []netip.Prefix
	log     *slog.Logger

	untrustedWarning, unreadableWarning rate.Sometimes
}

func newProxies(trusted []netip.Prefix, log *slog.Logger) *proxies {
	p := &proxies{trusted: trusted, log: log}
	p.untrustedWarning.Interval, p.unreadableWarning.Interval = proxyWarningInterval, proxyWarningInterval
	return p
}

func peerOf(r *http.Request) netip.Addr {
	remote, _ := netip.ParseAddrPort(r.RemoteAddr)
	return remote.Addr().Unmap().WithZone("")
}

func (p *proxies) clientAddress(r *http.Request) netip.Addr {
	peer := peerOf(r)
	forwardedFor := r.Header["X-Forwarded-For"]
	// The other two headers are never believed, but they show that the peer is a proxy.
	if forwardedFor == nil && r.Header["Forwarded"] == nil && r.Header["X-Real-Ip"] == nil {
		return peer
	}
	if !p.trusts(peer) {
		p.untrustedWarning.Do(func() {
			p.log.Warn("votes get the address of a peer that says it is a proxy; if it is yours, add it to OVATION_TRUSTED_PROXIES", "peer", peer)
		})
		return peer
	}
	if client := p.forwardedClient(forwardedFor); client.IsValid() {
		return client
	}
	p.unreadableWarning.Do(func() {
		p.log.Warn("votes get the address of one of OVATION_TRUSTED_PROXIES, which must put the client's address last in X-Forwarded-For", "peer", peer)
	})
	return peer
}

// forwardedClient goes back through the hops, each of which was written by the one after it, and so is believed only
// if that one is trusted. When all are trusted, the client is the first. It returns the zero Addr if it can read none.
func (p *proxies) forwardedClient(forwardedFor []string) (client netip.Addr) {
	hops := strings.FieldsFunc(strings.Join(forwardedFor, ","), func(r rune) bool { return r == ',' })
	for _, hop := range slices.Backward(hops) {
		parsed, err := realclientip.ParseIPAddr(strings.TrimSpace(hop))
		if err != nil || parsed.IP.IsUnspecified() {
			break
		}
		address, _ := netip.AddrFromSlice(parsed.IP)
		if client = address.Unmap(); !p.trusts(client) {
			break
		}
	}
	return client
}

func (p *proxies) trusts(address netip.Addr) bool {
	return slices.ContainsFunc(p.trusted, func(proxy netip.Prefix) bool { return proxy.Contains(address) })
}
