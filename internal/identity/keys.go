package identity

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/MicahParks/jwkset"
	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"

	"github.com/ovation/ovation/internal/base/clock"
)

const (
	// keyRefreshInterval is how long a key that the provider has withdrawn stays good.
	keyRefreshInterval = 5 * time.Minute
	// minKeyFetchInterval keeps tokens with made-up keys from flooding the provider.
	minKeyFetchInterval = 2 * time.Second
	maxKeySetBytes      = 1 << 20
)

var (
	errUnknownKey = errors.New("the provider has no such key")
	errNoKeys     = errors.New(`the answer has no signing key; the URL must be the "jwks_uri" in the provider's /.well-known/openid-configuration`)
)

// keySet is a provider's signing keys. jwkset's own client is not used, because it drops every key when
// an answer has none, refuses the whole answer for one bad key, and finds only one key for each id.
type keySet struct {
	url    string
	client *http.Client
	log    *slog.Logger

	known    atomic.Pointer[[]jwkset.JWK]
	fetches  singleflight.Group
	throttle *rate.Limiter
	ctx      context.Context
	stop     context.CancelFunc
}

// newKeySet fetches the keys now, and again from time to time until stop.
func newKeySet(url string, client *http.Client, log *slog.Logger) (*keySet, error) {
	k := &keySet{url: url, client: client, log: log, throttle: rate.NewLimiter(rate.Every(minKeyFetchInterval), 1)}
	k.ctx, k.stop = context.WithCancel(context.Background())
	if err := k.fetch(); err != nil {
		k.stop()
		return nil, err
	}
	go func() {
		for clock.Pause(k.ctx, keyRefreshInterval) {
			_ = k.refresh(k.ctx) // It logs its own failure.
		}
	}()
	return k, nil
}

// matching returns every key that could have signed a token, since several may share an id.
func (k *keySet) matching(token *jwt.Token) (found jwt.VerificationKeySet, err error) {
	id, named := token.Header["kid"]
	for _, key := range *k.known.Load() {
		if about := key.Marshal(); (!named || id == about.KID) && (about.ALG == "" || about.ALG.String() == token.Method.Alg()) {
			found.Keys = append(found.Keys, key.Key())
		}
	}
	if len(found.Keys) == 0 {
		return found, errUnknownKey
	}
	return found, nil
}

// refresh fetches the keys again. All who call meanwhile wait for that one fetch, so a crowd
// whose tokens have a new key is served and not refused.
func (k *keySet) refresh(ctx context.Context) error {
	fetched := k.fetches.DoChan("", func() (any, error) {
		err := k.throttle.Wait(k.ctx)
		if err == nil {
			err = k.fetch()
		}
		if err != nil && k.ctx.Err() == nil {
			k.log.Warn("cannot fetch the keys at OVATION_JWKS_URL; keeping the known ones", "error", err)
		}
		return nil, err
	})
	select {
	case result := <-fetched:
		return result.Err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// fetch replaces the known keys, unless it fails or finds none.
func (k *keySet) fetch() error {
	request, err := http.NewRequestWithContext(k.ctx, http.MethodGet, k.url, nil)
	if err != nil {
		return err
	}
	response, err := k.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the answer is %s", response.Status)
	}
	var published struct{ Keys []json.RawMessage }
	if err := json.NewDecoder(io.LimitReader(response.Body, maxKeySetBytes)).Decode(&published); err != nil {
		return fmt.Errorf("the answer is not a set of keys: %w", err)
	}
	keys, unreadable := signingKeys(published.Keys)
	if len(keys) == 0 {
		return errors.Join(errNoKeys, unreadable)
	}
	if unreadable != nil {
		k.log.Warn("ignoring keys at OVATION_JWKS_URL that cannot be read", "error", unreadable)
	}
	k.known.Store(&keys)
	return nil
}

// signingKeys returns the good keys, and what is wrong with the others.
func signingKeys(published []json.RawMessage) (keys []jwkset.JWK, unreadable error) {
	for _, text := range published {
		var fields struct {
			jwkset.JWKMarshal
			// This field hides the certificates from the library, which refuses a key with a bad one. The key works without them.
			Certificates json.RawMessage `json:"x5c"`
		}
		var key jwkset.JWK
		err := json.Unmarshal(text, &fields)
		if err == nil && !signs(fields.JWKMarshal) {
			continue
		}
		if err == nil {
			key, err = jwkset.NewJWKFromMarshal(fields.JWKMarshal, jwkset.JWKMarshalOptions{}, jwkset.JWKValidateOptions{SkipAll: true})
		}
		if err != nil {
			unreadable = errors.Join(unreadable, fmt.Errorf("key %q: %w", fields.KID, err))
			continue
		}
		keys = append(keys, key)
	}
	return keys, unreadable
}

func signs(key jwkset.JWKMarshal) bool {
	return (key.USE == "" || key.USE == jwkset.UseSig) && (key.ALG == "" || slices.Contains(providerAlgorithms, key.ALG.String()))
}
