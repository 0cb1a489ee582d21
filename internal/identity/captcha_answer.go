package identity

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/ovation/ovation/internal/base/fault"
)

// reCAPTCHA v3 reports success for a bot too, with a low score.
const minRecaptchaScore = 0.5

// The three services' error codes, by whose fault they are. Any other code is the service's own trouble.
var (
	guestsFaults = []string{
		"missing-input-response", "invalid-input-response", "expired-input-response", "already-seen-response",
		"invalid-or-already-seen-response", "timeout-or-duplicate", "browser-error",
	}
	operatorsFaults = []string{
		"missing-input-secret", "invalid-input-secret", "invalid-parsed-secret", "invalid-widget-id",
		"invalid-keys", "sitekey-secret-mismatch", "not-using-dummy-passcode",
	}
)

// captchaAnswer is what the CAPTCHA service's siteverify returns.
type captchaAnswer struct {
	Success    *bool    `json:"success"`
	Score      *float64 `json:"score"`
	ErrorCodes []string `json:"error-codes"`
	status     int
}

// check returns nil if the guest has passed.
func (a captchaAnswer) check(provider string) error {
	switch {
	case a.status == http.StatusOK && *a.Success && len(a.ErrorCodes) == 0:
		if provider != "recaptcha" || a.Score == nil || *a.Score >= minRecaptchaScore {
			return nil
		}
	case slices.ContainsFunc(a.ErrorCodes, func(code string) bool { return slices.Contains(operatorsFaults, code) }):
		cause := fmt.Errorf("check OVATION_CAPTCHA_SECRET and OVATION_CAPTCHA_SITE_KEY: siteverify answered %q", a.ErrorCodes)
		return &fault.Error{Code: fault.Internal, Message: "the server's CAPTCHA is set up wrongly", Cause: cause}
	case !a.blamesGuest():
		// This includes a success with a note: once its quota is spent, reCAPTCHA passes everyone unchecked.
		return captchaUnavailable(fmt.Errorf("siteverify answered %d with %q", a.status, a.ErrorCodes))
	}
	return fault.New(fault.Forbidden, "the CAPTCHA's answer is wrong, expired or already used; solve it again")
}

func (a captchaAnswer) blamesGuest() bool {
	return !*a.Success && (a.status == http.StatusOK || a.status == http.StatusBadRequest) &&
		!slices.ContainsFunc(a.ErrorCodes, func(code string) bool { return !slices.Contains(guestsFaults, code) })
}

func captchaUnavailable(cause error) error {
	return &fault.Error{Code: fault.Unavailable, Message: "the CAPTCHA cannot be checked now; solve it again", Cause: cause}
}
