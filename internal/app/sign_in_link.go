package app

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/web"
)

const adminLinkLifetime = 24 * time.Hour

// printAdminLink prints a link to the console for someone who is trying Ovation out. It prints only to a terminal:
// other output is probably a log, whose readers should not all become admins.
func printAdminLink(server *Server, settings *Settings) error {
	if !settings.embedded() || !term.IsTerminal(int(os.Stdout.Fd())) {
		return nil
	}
	token, err := server.Authority.Issue(identity.Caller{
		ID: "admin", Roles: []identity.Role{identity.Admin}, ExpiresAt: time.Now().Add(adminLinkLifetime),
	})
	if err != nil {
		return err
	}
	_, err = fmt.Printf("  Admin       %s\n", web.SignInLink(server.URL()+"/admin", token))
	return err
}

// landingPage returns where a caller's link leads: to the given URL, or else to the server at addr.
func landingPage(given, addr string, caller *identity.Caller) (string, error) {
	if given = strings.TrimSpace(given); given == "" {
		host, port, _ := net.SplitHostPort(addr)
		if host == "" || net.ParseIP(host).IsUnspecified() {
			host = "localhost"
		}
		given = (&url.URL{Scheme: "http", Host: net.JoinHostPort(host, port)}).String()
	}
	page, err := url.Parse(given)
	if err != nil || page.Host == "" || (page.Scheme != "http" && page.Scheme != "https") {
		return "", errors.New("--url must begin with http:// or https://, like https://vote.example.com")
	}
	page.Fragment = ""
	if page.Path == "" || page.Path == "/" {
		page.Path = "/"
		if caller.IsStaff() {
			page.Path = "/admin"
		}
	}
	return page.String(), nil
}
