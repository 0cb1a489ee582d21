package identity

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/golang-jwt/jwt/v5"

	"github.com/ovation/ovation/internal/base/input"
)

const (
	ownRolesClaim = "roles"
	// A pass's tokens have these two, whatever the settings say.
	passIDClaim, passNameClaim = "pass", "name"

	maxNameLength = 100

	// maxUnixSeconds is after the year 9999 in seconds, and before the year 2002 in milliseconds.
	maxUnixSeconds = 1e12
)

// ParseRole reads a role's name in any letter case.
func ParseRole(name string) (Role, bool) {
	for _, role := range [...]Role{Admin, Observer, Checkout, Display, Moderator} {
		// Equal lengths keep out letters such as the Kelvin sign, which fold to ASCII.
		if name := strings.TrimSpace(name); len(name) == len(role) && strings.EqualFold(name, string(role)) {
			return role, true
		}
	}
	return "", false
}

// bearerOf reads the claims that every token must have.
func bearerOf(claims jwt.MapClaims) (*Caller, error) {
	for _, name := range [...]string{"exp", "nbf"} {
		if seconds, _ := claims[name].(float64); seconds >= maxUnixSeconds {
			return nil, badToken(fmt.Sprintf("has an %q that seems to be in milliseconds; it must be in Unix seconds", name))
		}
	}
	now := time.Now()
	expiry, err := claims.GetExpirationTime()
	if err != nil || expiry == nil {
		return nil, badToken(`needs "exp", in Unix seconds`)
	}
	if !now.Before(expiry.Time) {
		return nil, badToken("has expired")
	}
	if start, err := claims.GetNotBefore(); err != nil || (start != nil && start.After(now.Add(notBeforeLeeway))) {
		return nil, badToken(`is not valid yet, by its "nbf"`)
	}
	id, ok := claims["sub"].(string)
	if !ok {
		return nil, badToken(`needs "sub", as a string`)
	}
	if err := CheckUserID(id); err != nil {
		return nil, badToken(`has a "sub" that ` + err.Error())
	}
	caller := &Caller{ID: id, ExpiresAt: expiry.Time}
	// An "iat" in milliseconds would escape every revocation, so it counts as none.
	if seconds, _ := claims["iat"].(float64); seconds > 0 && seconds < maxUnixSeconds {
		caller.issuedAt = time.Unix(int64(seconds), 0)
	}
	// An "iat" in the future would escape every revocation that is made before that time.
	if caller.issuedAt.After(now.Add(notBeforeLeeway)) {
		return nil, badToken(`has an "iat" in the future; it must be in Unix seconds, by a clock that is right`)
	}
	return caller, nil
}

// CheckUserID fails for an id that no token may have. Its error continues a sentence about the id.
func CheckUserID(id string) error {
	switch {
	case id == "":
		return errors.New("is empty")
	case utf8.RuneCountInString(id) > input.MaxUserID:
		return fmt.Errorf("is longer than %d characters", input.MaxUserID)
	case strings.ContainsRune(id, 0):
		return errors.New("holds a NUL")
	case strings.ContainsRune(id, utf8.RuneError):
		// JSON decoding turns every broken character into this one, which would merge different users.
		return errors.New("is not valid Unicode")
	}
	return nil
}

// claimAt follows a path whose steps are joined by dots. A step may hold dots itself, as a URL does.
func claimAt(claims map[string]any, path string) any {
	if value, ok := claims[path]; ok && path != "" {
		return value
	}
	for i := range len(path) {
		if path[i] != '.' {
			continue
		}
		if inner, ok := claims[path[:i]].(map[string]any); ok {
			if value := claimAt(inner, path[i+1:]); value != nil {
				return value
			}
		}
	}
	return nil
}

// claimHas reports whether a claim is the text, or is a list that has it.
func claimHas(claim any, text string) bool {
	list, _ := claim.([]any)
	return claim == text || slices.Contains(list, any(text))
}

// rolesIn reads a list of names, or one name. Names that are not Ovation's belong to other applications.
func rolesIn(claim any) (roles []Role) {
	names, ok := claim.([]any)
	if !ok {
		names = []any{claim}
	}
	for _, name := range names {
		text, _ := name.(string)
		if role, ok := ParseRole(text); ok && !slices.Contains(roles, role) {
			roles = append(roles, role)
		}
	}
	return roles
}

// nameIn tidies a name and does not refuse it, since its bearer may have no way to change it.
func nameIn(claim any) *string {
	text, ok := claim.(string)
	if !ok {
		return nil
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	if len(words) == 0 || input.Blank(text) {
		return nil
	}
	return new(strings.TrimSpace(fmt.Sprintf("%.*s", maxNameLength, strings.Join(words, " "))))
}
