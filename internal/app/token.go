package app

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/web"
)

type tokenCommand struct {
	User      string        `required:"" placeholder:"ID" help:"The user's id."`
	Role      []string      `placeholder:"ROLE" help:"display, admin, moderator, observer or checkout. May be repeated."`
	ExpiresIn time.Duration `default:"24h" help:"How long the token is good for, such as 90m or 365d."`
	Link      bool          `help:"Print a link that signs a browser in."`
	URL       string        `placeholder:"URL" help:"The server or page that the link leads to. Implies --link."`
}

// Run prints a token. It needs only the secret, so it works beside a running server.
func (c *tokenCommand) Run(settings *Settings) error {
	if input.Blank(c.User) {
		return errors.New("--user is empty")
	}
	if c.ExpiresIn < time.Second {
		return errors.New("--expires-in must be at least 1s")
	}
	caller := identity.Caller{ID: c.User, ExpiresAt: time.Now().Add(c.ExpiresIn)}
	for _, name := range items(c.Role) {
		role, ok := identity.ParseRole(name)
		if !ok {
			return fmt.Errorf("--role must be display, admin, moderator, observer or checkout, not %q", name)
		}
		caller.Roles = append(caller.Roles, role)
	}
	if _, err := os.Stat(settings.DataDir); settings.JWTSecret == "" && err != nil {
		fmt.Fprintf(os.Stderr, "note: no server has used the data folder %q. If one is running, set OVATION_DATA_DIR to its folder.\n", settings.DataDir)
	}
	secret, err := settings.secret()
	if err != nil {
		return err
	}
	authority, err := identity.New(identity.Config{Secret: secret})
	if err != nil {
		return err
	}
	defer authority.Close()
	token, err := authority.Issue(caller)
	if err != nil {
		return err
	}
	if c.Link || c.URL != "" {
		page, err := landingPage(c.URL, settings.Addr, &caller)
		if err != nil {
			return err
		}
		token = web.SignInLink(page, token)
	}
	_, err = fmt.Println(token)
	return err
}
