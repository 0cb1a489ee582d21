package identity

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/ovation/ovation/internal/base/fault"
)

const (
	guestLifetime = 30 * 24 * time.Hour
	guestKeyID    = "ovation-guest"
	passKeyID     = "ovation-pass"
	// notBeforeLeeway admits a fresh token from a signer whose clock is ahead. Expiry has no leeway.
	notBeforeLeeway = time.Minute
	// outboundTimeout bounds a call to the identity provider or the CAPTCHA service.
	outboundTimeout = 5 * time.Second
)

// Config holds the settings of an Authority. Only Secret is required.
type Config struct {
	Secret []byte
	// NameClaim is where a token has its bearer's public name. If it is empty, nobody has one.
	NameClaim string
	Provider  ProviderConfig
	Captcha   CaptchaConfig
	Log       *slog.Logger
}

// Authority issues and checks tokens. Those of guests and of passes are each signed with a key of their own, so that
// an application that shares the secret cannot take one for a token that it has signed itself.
type Authority struct {
	// Revocations is set by a server before it takes requests.
	Revocations *Revocations

	userKey, guestKey, passKey []byte
	nameClaim                  string
	provider                   *provider
	captcha                    CaptchaConfig
	client                     *http.Client
}

// New returns an Authority. If a provider is set, it fetches the keys now, and again from time to time until Close.
func New(config Config) (*Authority, error) {
	a := &Authority{
		userKey:   config.Secret,
		guestKey:  mac(config.Secret, []byte(guestKeyID)),
		passKey:   mac(config.Secret, []byte(passKeyID)),
		nameClaim: config.NameClaim,
		captcha:   config.Captcha,
		client:    &http.Client{Timeout: outboundTimeout, Transport: http.DefaultTransport.(*http.Transport).Clone()},
	}
	err := config.Captcha.check()
	if err == nil {
		a.provider, err = newProvider(config.Provider, a.client, config.Log)
	}
	if err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

func mac(key, message []byte) []byte {
	hash := hmac.New(sha256.New, key)
	hash.Write(message)
	return hash.Sum(nil)
}

// Derive returns 32 bytes that follow from the data, and that nobody can work out without the secret.
// Each purpose has its own key, so the result is of no use for another, or as a token's signature.
func (a *Authority) Derive(purpose string, data []byte) []byte {
	return mac(mac(a.userKey, []byte("ovation "+purpose)), data)
}

// Close stops fetching the provider's keys.
func (a *Authority) Close() {
	if a.provider != nil {
		a.provider.keys.stop()
	}
	a.client.CloseIdleConnections()
}

// Issue signs a token that Verify turns back into caller, who is a user, a pass's holder or one of Ovation's own guests.
func (a *Authority) Issue(caller Caller) (string, error) {
	if err := CheckUserID(caller.ID); err != nil {
		return "", fault.New(fault.BadUserInput, "the user id %s", err)
	}
	claims := jwt.MapClaims{"sub": caller.ID, "iat": time.Now().Unix(), "exp": caller.ExpiresAt.Unix()}
	token := jwt.NewWithClaims(jwt.SigningMethodHS256, claims)
	if caller.Guest {
		token.Header["kid"] = guestKeyID
		return token.SignedString(a.guestKey)
	}
	if len(caller.Roles) > 0 {
		names := make([]string, len(caller.Roles))
		for i, role := range caller.Roles {
			names[i] = strings.ToLower(string(role))
		}
		claims[ownRolesClaim] = names
	}
	if caller.PassID != "" {
		token.Header["kid"], claims[passIDClaim], claims[passNameClaim] = passKeyID, caller.PassID, caller.Name
		return token.SignedString(a.passKey)
	}
	if _, taken := claims[a.nameClaim]; caller.Name != nil && a.nameClaim != "" && !taken {
		claims[a.nameClaim] = *caller.Name
	}
	return token.SignedString(a.userKey)
}

// GuestSignIn returns a token for a new guest, once the CAPTCHA, if one is set, accepts challenge.
func (a *Authority) GuestSignIn(ctx context.Context, challenge string) (token string, expiresAt time.Time, err error) {
	if err := a.verifyCaptcha(ctx, challenge); err != nil {
		return "", time.Time{}, err
	}
	expiresAt = time.Now().Add(guestLifetime).Truncate(time.Second)
	token, err = a.Issue(Caller{ID: "guest-" + strings.ToLower(rand.Text()), Guest: true, ExpiresAt: expiresAt})
	return token, expiresAt, err
}

// Verify returns the bearer of a bare token. It fails with UNAUTHENTICATED, or with UNAVAILABLE
// if the token names a new key and the provider cannot be asked for it.
func (a *Authority) Verify(ctx context.Context, text string) (*Caller, error) {
	token, err := a.parse(ctx, text)
	if err != nil {
		return nil, explainParseError(err)
	}
	claims := token.Claims.(jwt.MapClaims)
	caller, err := bearerOf(claims)
	if err != nil {
		return nil, err
	}
	rolesClaim, nameClaim := ownRolesClaim, a.nameClaim
	if isPassToken(token) {
		caller.PassID, _ = claims[passIDClaim].(string)
		nameClaim = passNameClaim
	}
	if caller.revocations = a.Revocations; caller.Revoked() {
		return nil, errRevoked
	}
	if isGuestToken(token) {
		caller.Guest = true
		return caller, nil
	}
	if !isOwnToken(token) {
		if err := a.provider.checkClaims(claims); err != nil {
			return nil, err
		}
		rolesClaim = a.provider.rolesClaim
	}
	if isAnonymous(claims) {
		caller.Guest, caller.Anonymous = true, true
		return caller, nil
	}
	caller.Roles, caller.Name = rolesIn(claimAt(claims, rolesClaim)), nameIn(claimAt(claims, nameClaim))
	return caller, nil
}

func explainParseError(err error) error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	switch {
	case errors.Is(err, jwt.ErrTokenMalformed):
		return badToken("is not a JWT")
	case errors.Is(err, errNoProvider):
		return badToken("is not signed with HS256, and the server has no OVATION_JWKS_URL")
	}
	return badToken("is not signed with a key that this server trusts")
}

func badToken(problem string) error { return fault.New(fault.Unauthenticated, "the token %s", problem) }
