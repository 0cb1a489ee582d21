package users

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

const signInAsGuest = `mutation($challenge: String) { guestSignIn(challenge: $challenge) { token expiresAt } }`

func TestAGuestCastsBallotsAndDoesNothingElse(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll := api.OpenYesNoPoll(server.Admin())
		signedIn := server.Anonymous().Must(signInAsGuest)
		guest := server.WithToken(signedIn.Text("guestSignIn.token"))
		viewer := guest.Must(whoAmI)
		assert.True(t, viewer.Get("viewer.guest").Bool())
		assert.WithinDuration(t, time.Now().Add(30*24*time.Hour), signedIn.Get("guestSignIn.expiresAt").Time(), time.Hour)

		assert.Equal(t, kit.OK, poll.Vote(guest))
		assert.Equal(t, "ALREADY_VOTED", poll.Vote(guest))
		assert.Equal(t, kit.OK, poll.Vote(server.WithToken(server.Anonymous().Must(signInAsGuest).Text("guestSignIn.token"))))
		assert.Equal(t, kit.OK, poll.Vote(server.As(viewer.Text("viewer.id"))), "a user with a guest's id is another voter")
		assert.Equal(t, "FORBIDDEN", guest.Do(`mutation { articleVote(id: 1) { userErrors { code } } }`).Outcome())
	})
}

func TestAGuestsTokenIsNoGoodToAnAppThatSharesTheSecret(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	_, err := jwt.Parse(server.Anonymous().Must(signInAsGuest).Text("guestSignIn.token"),
		func(*jwt.Token) (any, error) { return []byte(kit.Secret), nil })
	require.ErrorIs(t, err, jwt.ErrTokenSignatureInvalid)

	user := server.WithToken(signHS256(t, kit.Secret, jwt.MapClaims{"guest": true}))
	assert.Equal(t, "false", user.Must(whoAmI).Get("viewer.guest").Raw)
}

func TestAGuestMustPassTheCaptcha(t *testing.T) {
	t.Parallel()
	verdicts := map[string]string{
		"right&=":     `{"success":true}`,
		"human":       `{"success":true,"score":0.9}`,
		"robot":       `{"success":true,"score":0.1}`,
		"wrong":       `{"success":false,"error-codes":["invalid-input-response"]}`,
		"our mistake": `{"success":false,"error-codes":["invalid-input-secret"]}`,
		"error page":  `<html>`,
		"no verdict":  `{}`,
	}
	siteverify := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "hunter2", r.PostFormValue("secret"))
		assert.Equal(t, "127.0.0.1", r.PostFormValue("remoteip"))
		assert.Contains(t, verdicts, r.PostFormValue("response"))
		fmt.Fprint(w, verdicts[r.PostFormValue("response")])
	}))
	defer siteverify.Close()
	site := kit.Embedded(t)
	site.Settings.CaptchaProvider, site.Settings.CaptchaVerifyURL = "reCAPTCHA", siteverify.URL
	site.Settings.CaptchaSiteKey, site.Settings.CaptchaSecret = "public", "hunter2"
	server := site.Start()
	signIn := func(challenge any) string {
		return server.Anonymous().Do(signInAsGuest, kit.Vars{"challenge": challenge}).Outcome()
	}

	for challenge, outcome := range map[any]string{
		"right&=": kit.OK, "human": kit.OK, "robot": "FORBIDDEN", "wrong": "FORBIDDEN",
		"our mistake": "INTERNAL", "error page": "UNAVAILABLE", "no verdict": "UNAVAILABLE",
		nil: "BAD_USER_INPUT", " ": "BAD_USER_INPUT", strings.Repeat("x", 20_000): "LIMIT_EXCEEDED",
	} {
		assert.Equal(t, outcome, signIn(challenge), "%.20v", challenge)
	}
	siteverify.Close()
	assert.Equal(t, "UNAVAILABLE", signIn("right&="))
	assert.Contains(t, server.Log(), "OVATION_CAPTCHA_SECRET")
	assert.NotContains(t, server.Log(), "hunter2")
}
