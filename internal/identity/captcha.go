package identity

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/ovation/ovation/internal/base/fault"
)

const (
	maxChallengeBytes = 16 << 10
	maxAnswerBytes    = 64 << 10
)

var siteverifyURLs = map[string]string{
	"turnstile": "https://challenges.cloudflare.com/turnstile/v0/siteverify",
	"hcaptcha":  "https://api.hcaptcha.com/siteverify",
	"recaptcha": "https://www.google.com/recaptcha/api/siteverify",
}

// CaptchaConfig names the CAPTCHA that guests must pass. It is empty if there is none.
type CaptchaConfig struct {
	Provider string
	SiteKey  string
	Secret   string
	// VerifyURL replaces the provider's own siteverify address.
	VerifyURL string
}

func (c CaptchaConfig) check() error {
	switch {
	case c == CaptchaConfig{}:
		return nil
	case c.Provider == "" || c.SiteKey == "" || c.Secret == "":
		return errors.New("set OVATION_CAPTCHA_PROVIDER, OVATION_CAPTCHA_SITE_KEY and OVATION_CAPTCHA_SECRET together, or none of them")
	case siteverifyURLs[c.Provider] == "":
		return errors.New("OVATION_CAPTCHA_PROVIDER must be turnstile, hcaptcha or recaptcha")
	case c.VerifyURL != "" && !isWebURL(c.VerifyURL):
		return errors.New("OVATION_CAPTCHA_VERIFY_URL must be an https:// or http:// URL")
	}
	return nil
}

// Captcha returns what a page needs to show the CAPTCHA, or two empty strings if there is none.
func (a *Authority) Captcha() (provider, siteKey string) {
	return a.captcha.Provider, a.captcha.SiteKey
}

func (a *Authority) verifyCaptcha(ctx context.Context, challenge string) error {
	challenge = strings.TrimSpace(challenge)
	switch {
	case a.captcha.Provider == "":
		return nil
	case challenge == "":
		return fault.New(fault.BadUserInput, "this server asks guests for a CAPTCHA: pass its answer as \"challenge\"")
	case len(challenge) > maxChallengeBytes:
		return fault.New(fault.LimitExceeded, "\"challenge\" is longer than %d bytes", maxChallengeBytes)
	}
	answer, err := a.siteverify(ctx, challenge)
	if err != nil {
		return captchaUnavailable(err)
	}
	return answer.check(a.captcha.Provider)
}

func (a *Authority) siteverify(ctx context.Context, challenge string) (answer captchaAnswer, err error) {
	form := url.Values{"secret": {a.captcha.Secret}, "response": {challenge}}
	if a.captcha.Provider == "hcaptcha" {
		// One hCaptcha secret serves all of an account's sites, some of which may be easier.
		form.Set("sitekey", a.captcha.SiteKey)
	}
	if address := Address(ctx); address.IsValid() {
		form.Set("remoteip", address.String())
	}
	endpoint := cmp.Or(a.captcha.VerifyURL, siteverifyURLs[a.captcha.Provider])
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint, strings.NewReader(form.Encode()))
	if err != nil {
		return answer, err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := a.client.Do(request)
	if err != nil {
		return answer, err
	}
	defer response.Body.Close()
	answer.status = response.StatusCode
	if err := json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes)).Decode(&answer); err != nil || answer.Success == nil {
		return answer, fmt.Errorf("siteverify answered %s with no verdict", response.Status)
	}
	return answer, nil
}
