package web

import (
	"net"
	"net/http"
	"net/url"
)

// localOrigin returns the server's origin on the local network, or "" if it has none. Only a browser
// on the same machine is told, and not a visitor whom a proxy on this machine passes on.
func localOrigin(listener *net.TCPAddr, r *http.Request) string {
	if !listener.IP.IsUnspecified() || !isLoopback(r.RemoteAddr) || !isLoopback(r.Host) || r.Header.Get("X-Forwarded-For") != "" {
		return ""
	}
	ip := localNetworkIP()
	if ip == nil {
		return ""
	}
	return "http://" + (&net.TCPAddr{IP: ip, Port: listener.Port}).String()
}

func isLoopback(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}

// localNetworkIP returns the first IPv4 address of a connected interface that is not a tunnel.
func localNetworkIP() net.IP {
	interfaces, _ := net.Interfaces()
	for _, device := range interfaces {
		if device.Flags&net.FlagRunning == 0 || device.Flags&net.FlagPointToPoint != 0 {
			continue
		}
		addresses, _ := device.Addrs()
		for _, address := range addresses {
			if network, ok := address.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
				return network.IP
			}
		}
	}
	return nil
}
