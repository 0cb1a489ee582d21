package users

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestTheCaptchasOwnTroubleNeitherPassesNorBlamesAGuest(t *testing.T) {
	for _, c := range []struct {
		provider      string
		status        int
		body          string
		outcome, logs string
	}{
		{"recaptcha", 200, `{"success":true,"score":0.9,"error-codes":["Over free quota."]}`, "UNAVAILABLE", "Over free quota."},
		{"recaptcha", 200, `{"success":false,"error-codes":["Over Enterprise free quota."]}`, "UNAVAILABLE", "free quota"},
		{"recaptcha", 429, `{"error":{"code":429,"status":"RESOURCE_EXHAUSTED"}}`, "UNAVAILABLE", "answered 429"},
		{"recaptcha", 200, `{"success":false,"error-codes":["invalid-keys"]}`, "INTERNAL", "OVATION_CAPTCHA_SITE_KEY"},
		{"recaptcha", 200, `{"success":false}`, "FORBIDDEN", ""},
		{"turnstile", 200, `{"success":false,"error-codes":["internal-error"]}`, "UNAVAILABLE", "internal-error"},
		{"turnstile", 400, `{"success":false,"error-codes":["bad-request"]}`, "UNAVAILABLE", "bad-request"},
		{"turnstile", 400, `{"success":false,"error-codes":["invalid-input-secret"]}`, "INTERNAL", "OVATION_CAPTCHA_SECRET"},
		{"turnstile", 400, `{"success":false,"error-codes":["invalid-input-response"]}`, "FORBIDDEN", ""},
		{"turnstile", 200, `{"success":false,"error-codes":["timeout-or-duplicate"]}`, "FORBIDDEN", ""},
		{"turnstile", 200, `{"success":true,"error-codes":[],"hostname":"example.com"}`, kit.OK, ""},
		{"hcaptcha", 429, `{"success":false}`, "UNAVAILABLE", "answered 429"},
		{"hcaptcha", 503, `{"success":true}`, "UNAVAILABLE", "answered 503"},
		{"hcaptcha", 200, `{"success":false,"error-codes":["not-using-dummy-passcode"]}`, "INTERNAL", "OVATION_CAPTCHA_SITE_KEY"},
		{"hcaptcha", 200, `{"success":false,"error-codes":["already-seen-response"]}`, "FORBIDDEN", ""},
		{"hcaptcha", 200, `{"success":true,"score":0.1}`, kit.OK, ""},
	} {
		t.Run(c.provider, func(t *testing.T) {
			t.Parallel()
			siteverify := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(c.status)
				fmt.Fprint(w, c.body)
			}))
			defer siteverify.Close()
			site := kit.Embedded(t)
			site.Settings.CaptchaProvider, site.Settings.CaptchaVerifyURL = c.provider, siteverify.URL
			site.Settings.CaptchaSiteKey, site.Settings.CaptchaSecret = "public", "hunter2"
			server := site.Start()

			assert.Equal(t, c.outcome, server.Anonymous().Do(signInAsGuest, vars{"challenge": "solved"}).Outcome(), c.body)
			if c.logs == "" {
				assert.NotContains(t, server.Log(), "siteverify")
			} else {
				assert.Contains(t, server.Log(), c.logs)
			}
		})
	}
}
