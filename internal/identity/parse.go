package identity

import (
	"context"
	"errors"
	"slices"

	"github.com/golang-jwt/jwt/v5"

	"github.com/ovation/ovation/internal/base/fault"
)

var (
	providerAlgorithms = []string{"RS256", "ES256", "PS256", "EdDSA", "RS384", "RS512", "ES384", "ES512", "PS384", "PS512"}
	parser             = jwt.NewParser(jwt.WithValidMethods(append([]string{"HS256"}, providerAlgorithms...)), jwt.WithoutClaimsValidation())
	errNoProvider      = errors.New("no identity provider is set")
)

// parse checks a token's signature, and none of its claims.
func (a *Authority) parse(ctx context.Context, text string) (*jwt.Token, error) {
	token, err := parser.Parse(text, a.keyFor)
	if err == nil || a.provider == nil || !isProviderToken(token) || errors.Is(err, jwt.ErrTokenMalformed) {
		return token, err
	}
	// The provider may have a new key, and need not have given it a new id.
	switch fetchErr := a.provider.keys.refresh(ctx); {
	case fetchErr == nil:
		return parser.Parse(text, a.keyFor)
	case errors.Is(err, errUnknownKey):
		return nil, &fault.Error{Code: fault.Unavailable, Message: "the identity provider's keys cannot be fetched; repeat the request", Cause: fetchErr}
	}
	return nil, err
}

func (a *Authority) keyFor(token *jwt.Token) (any, error) {
	switch {
	case isGuestToken(token):
		return a.guestKey, nil
	case isPassToken(token):
		return a.passKey, nil
	case isOwnToken(token):
		return a.userKey, nil
	case a.provider == nil:
		return nil, errNoProvider
	}
	return a.provider.keys.matching(token)
}

func isOwnToken(token *jwt.Token) bool { return token.Method == jwt.SigningMethodHS256 }

func isGuestToken(token *jwt.Token) bool {
	return isOwnToken(token) && token.Header["kid"] == guestKeyID
}

func isPassToken(token *jwt.Token) bool { return isOwnToken(token) && token.Header["kid"] == passKeyID }

// isProviderToken accepts whatever the parser returns, even after an error: the token may be nil or have no method.
func isProviderToken(token *jwt.Token) bool {
	return token != nil && token.Method != nil && slices.Contains(providerAlgorithms, token.Method.Alg())
}
