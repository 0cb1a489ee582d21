package web

import (
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestABoardsPageNamesItsFeedWithoutAScript(t *testing.T) {
	mux := http.NewServeMux()
	Register(mux, Config{Look: func() Look { return Look{} }, Address: &net.TCPAddr{}})
	for path, feed := range map[string]string{"/": "/feeds/hot.atom", "/b/a&b": "/feeds/hot.atom?board=a%26b"} {
		page, followed := httptest.NewRecorder(), httptest.NewRecorder()
		mux.ServeHTTP(page, httptest.NewRequest(http.MethodGet, path, nil))
		assert.Regexp(t, `<link [^>]*rel="alternate" type="application/atom\+xml" href="\?atom">`, page.Body.String())
		mux.ServeHTTP(followed, httptest.NewRequest(http.MethodGet, path+"?atom", nil))
		assert.Equal(t, feed, followed.Header().Get("Location"))
	}
}

func TestOnlyABrowserOnThisMachineLearnsItsNetworkAddress(t *testing.T) {
	ip := localNetworkIP()
	if ip == nil {
		t.Skip("this machine is on no network")
	}
	for _, c := range []struct {
		name, listener, peer, host, forwardedFor string
		told                                     bool
	}{
		{"this machine", "::", "127.0.0.1:5000", "localhost:8080", "", true},
		{"this machine over IPv6", "::", "[::1]:5000", "[::1]:8080", "", true},
		{"a server on loopback", "127.0.0.1", "127.0.0.1:5000", "localhost:8080", "", false},
		{"another machine", "::", "192.0.2.1:5000", "localhost:8080", "", false},
		{"a proxy that keeps the host", "::", "127.0.0.1:5000", "vote.example.com", "", false},
		{"a proxy that changes the host", "::", "127.0.0.1:5000", "localhost:8080", "192.0.2.1", false},
	} {
		mux := http.NewServeMux()
		Register(mux, Config{Look: func() Look { return Look{} }, Address: &net.TCPAddr{IP: net.ParseIP(c.listener), Port: 8080}})
		request := httptest.NewRequest(http.MethodGet, "/polls/any/scoreboard", nil)
		request.RemoteAddr, request.Host = c.peer, c.host
		request.Header.Set("X-Forwarded-For", c.forwardedFor)
		page := httptest.NewRecorder()
		mux.ServeHTTP(page, request)
		want := `data-local-origin=""`
		if c.told {
			want = `data-local-origin="http://` + ip.String() + `:8080"`
		}
		assert.Contains(t, page.Body.String(), want, c.name)
	}
}
