package identity

import (
	"context"
	"encoding/base64"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/golang-jwt/jwt/v5"
)

// ownHeaders has the two headers that Issue writes, by their text in a token. Most signers write the first too.
var ownHeaders = map[string]map[string]any{
	encodeSegment(`{"alg":"HS256","typ":"JWT"}`):                            {},
	encodeSegment(`{"alg":"HS256","kid":"` + guestKeyID + `","typ":"JWT"}`): {"kid": guestKeyID},
}

func encodeSegment(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }

// parse checks a token's signature, and none of its claims.
func (a *Authority) parse(ctx context.Context, text string) (*jwt.Token, error) {
	if token := a.parseOwn(text); token != nil {
		return token, nil
	}
	return a.parser.Parse(text, func(token *jwt.Token) (any, error) { return a.keyFor(ctx, token) })
}

// parseOwn spares a good token with a known header the parser's JSON decoding, which costs several
// times as much as the signature. It returns nil for any other.
func (a *Authority) parseOwn(text string) *jwt.Token {
	header, rest, _ := strings.Cut(text, ".")
	payload, signature, whole := strings.Cut(rest, ".")
	if !whole || ownHeaders[header] == nil {
		return nil
	}
	token := &jwt.Token{Method: jwt.SigningMethodHS256, Header: ownHeaders[header]}
	sum, err := a.parser.DecodeSegment(signature)
	if err != nil || token.Method.Verify(text[:len(text)-len(signature)-1], sum, a.ownKey(token)) != nil {
		return nil
	}
	var claims map[string]any
	if decoded, err := a.parser.DecodeSegment(payload); err != nil || jsonv2.Unmarshal(decoded, &claims) != nil || claims == nil {
		return nil
	}
	token.Claims = jwt.MapClaims(claims)
	return token
}

func isOwn(token *jwt.Token) bool { return token.Method == jwt.SigningMethodHS256 }

func isGuests(token *jwt.Token) bool { return isOwn(token) && token.Header["kid"] == guestKeyID }

func (a *Authority) ownKey(token *jwt.Token) []byte {
	if isGuests(token) {
		return a.guestKey
	}
	return a.userKey
}

func (a *Authority) keyFor(ctx context.Context, token *jwt.Token) (any, error) {
	switch {
	case isOwn(token):
		return a.ownKey(token), nil
	case a.provider == nil:
		return nil, errNoProvider
	}
	return a.provider.keyFor(ctx, token)
}
