package identity

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/golang-jwt/jwt/v5"
)

// audienceClaims are where a token may say whom it is for. Only the first that it has counts, so a token that
// our client got for another API is refused. Cognito's access tokens have only the second, and Clerk's the third.
var audienceClaims = []string{"aud", "client_id", "azp"}

// ProviderConfig names an identity provider. URL, Issuer and Audience are all set or all empty.
type ProviderConfig struct {
	URL    string
	Issuer string
	// Audience is one or more, separated by commas.
	Audience   string
	RolesClaim string
}

type provider struct {
	issuer     string
	audiences  []string
	rolesClaim string
	keys       *keySet
}

// newProvider returns nil if none is set.
func newProvider(config ProviderConfig, client *http.Client, log *slog.Logger) (*provider, error) {
	if cmp.Or(config.URL, config.Issuer, config.Audience) == "" {
		return nil, nil
	}
	p := &provider{issuer: config.Issuer, rolesClaim: cmp.Or(config.RolesClaim, ownRolesClaim)}
	for audience := range strings.SplitSeq(config.Audience, ",") {
		if audience = strings.TrimSpace(audience); audience != "" {
			p.audiences = append(p.audiences, audience)
		}
	}
	if config.URL == "" || p.issuer == "" || len(p.audiences) == 0 {
		return nil, errors.New("set OVATION_JWKS_URL, OVATION_JWT_ISSUER and OVATION_JWT_AUDIENCE together, or none of them")
	}
	if !isWebURL(config.URL) {
		return nil, errors.New("OVATION_JWKS_URL must be an https:// or http:// URL")
	}
	var err error
	if p.keys, err = newKeySet(config.URL, client, cmp.Or(log, slog.Default())); err != nil {
		return nil, fmt.Errorf("cannot fetch keys from OVATION_JWKS_URL: %w", err)
	}
	return p, nil
}

func (p *provider) checkClaims(claims jwt.MapClaims) error {
	if claims["iss"] != p.issuer {
		return badToken(`has an "iss" that is not exactly the server's OVATION_JWT_ISSUER`)
	}
	// Clerk gives a token to a user who has yet to finish a step, such as setting up a second factor.
	if claims["sts"] == "pending" {
		return badToken(`is for a sign-in that is not finished: its "sts" is "pending"`)
	}
	return p.checkAudience(claims)
}

func (p *provider) checkAudience(claims jwt.MapClaims) error {
	for _, name := range audienceClaims {
		if claims[name] == nil {
			continue
		}
		if !slices.ContainsFunc(p.audiences, func(audience string) bool { return claimHas(claims[name], audience) }) {
			return badToken(fmt.Sprintf("does not have the server's OVATION_JWT_AUDIENCE in its %q", name))
		}
		return nil
	}
	return badToken(`needs the server's OVATION_JWT_AUDIENCE in "aud", "client_id" or "azp"`)
}

func isWebURL(text string) bool {
	parsed, err := url.Parse(text)
	return err == nil && parsed.Host != "" && (parsed.Scheme == "https" || parsed.Scheme == "http")
}
