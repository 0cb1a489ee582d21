package web

import (
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"slices"
	"strings"
)

const (
	// trustedTypes makes the browser refuse innerHTML and the like. A CAPTCHA and GraphiQL use those, so their pages go without it.
	trustedTypes = "require-trusted-types-for"

	hcaptchaHosts = "https://hcaptcha.com https://*.hcaptcha.com"
)

var captchaSources = map[string]policy{
	"turnstile": {"script-src": "https://challenges.cloudflare.com", "frame-src": "https://challenges.cloudflare.com"},
	"hcaptcha":  {"script-src": hcaptchaHosts, "frame-src": hcaptchaHosts, "style-src": hcaptchaHosts, "connect-src": hcaptchaHosts},
	"recaptcha": {
		"script-src":  "https://www.google.com/recaptcha/ https://www.gstatic.com/recaptcha/",
		"frame-src":   "https://www.google.com/recaptcha/ https://recaptcha.google.com/recaptcha/",
		"connect-src": "https://www.google.com/recaptcha/",
	},
}

// policy is a content security policy: the sources of each directive.
type policy map[string]string

func ownFilesOnly() policy {
	return policy{
		"default-src": "'none'", "base-uri": "'none'", "form-action": "'none'", "frame-ancestors": "'none'",
		"script-src": "'self'", "style-src": "'self'", "img-src": "'self'", "connect-src": "'self'",
		trustedTypes: "'script'",
	}
}

func (p policy) allow(more policy) policy {
	for directive, sources := range more {
		p[directive] = strings.TrimSpace(p[directive] + " " + sources)
	}
	return p
}

// withPictures allows a poll's pictures, which an admin may take from any host.
func (p policy) withPictures() policy { return p.allow(policy{"img-src": "http: https:"}) }

// withLook returns a copy that allows the site's logo and the stylesheet of its colour.
func (p policy) withLook(look Look) policy {
	if p = maps.Clone(p); look.LogoURL != "" && !strings.Contains(p["img-src"], "https:") {
		p.withPictures()
	}
	// A hash would make the browser ignore 'unsafe-inline', which allows the stylesheet anyway.
	if rules := look.stylesheet(); rules != "" && !strings.Contains(p["style-src"], "'unsafe-inline'") {
		digest := sha256.Sum256([]byte(rules))
		p.allow(policy{"style-src": "'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'"})
	}
	return p
}

// inAnyFrame lets any site frame the page. That is safe from clickjacking only where a click does nothing.
func (p policy) inAnyFrame() policy {
	delete(p, "frame-ancestors")
	return p
}

// inFramesOf lets those sites frame the page. In a frame it has none of the browser's sign-ins: see assets/lib/storage.js.
func (p policy) inFramesOf(origins []string) policy {
	p["frame-ancestors"] = strings.Join(append([]string{"'self'"}, origins...), " ")
	return p
}

func (p policy) withCaptcha(provider string) policy {
	if provider != "" {
		delete(p, trustedTypes)
	}
	return p.allow(captchaSources[provider])
}

// withGraphiQL allows the files that templates/playground.html pins by their hashes.
func (p policy) withGraphiQL() policy {
	const packages = "https://cdn.jsdelivr.net/npm/"
	delete(p, trustedTypes)
	return p.allow(policy{
		"script-src": packages + "react@18.2.0/umd/ " + packages + "react-dom@18.2.0/umd/ " + packages + "graphiql@4.1.2/",
		"style-src":  packages + "graphiql@4.1.2/ 'unsafe-inline'",
		"font-src":   "data:",
		"img-src":    "data:",
	})
}

func (p policy) String() string {
	var directives []string
	for _, directive := range slices.Sorted(maps.Keys(p)) {
		directives = append(directives, directive+" "+p[directive])
	}
	return strings.Join(directives, "; ")
}
