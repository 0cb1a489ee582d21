package users

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestKnownKeysOutlastAnAnswerWithNoKeyThatSigns(t *testing.T) {
	for name, answer := range map[string]func(*keyServer) []any{
		"none":       func(*keyServer) []any { return []any{} },
		"broken":     func(k *keyServer) []any { return []any{k.public(vars{"x": "!"})} },
		"encrypting": func(k *keyServer) []any { return []any{k.public(vars{"use": "enc"}), k.public(vars{"alg": "ECDH-ES"})} },
		"symmetric":  func(*keyServer) []any { return []any{vars{"kty": "oct", "k": "c2VjcmV0"}} },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := kit.Embedded(t)
			keys := trustKeyServer(t, site)
			server := site.Start()
			known := server.WithToken(keys.sign(nil))

			keys.rotate()
			keys.serve(answer(keys)...)
			assert.Equal(t, "UNAVAILABLE", server.WithToken(keys.sign(nil)).Do(whoAmI).Code())
			known.Must(whoAmI)
			assert.Contains(t, server.Log(), "OVATION_JWKS_URL; keeping the known ones")

			_, err := site.TryStart()
			assert.ErrorContains(t, err, "has no signing key")
		})
	}
}

func TestEveryGoodKeyWorksWhateverIsBesideIt(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	keys := trustKeyServer(t, site)
	published := []any{vars{"kid": "cut short", "kty": "RSA", "e": "AQAB"}, vars{"kid": 7}, vars{"kty": "OKP", "crv": "Ed448", "x": "AA"}, "text"}
	var tokens []string
	for _, odd := range []vars{{}, {"x5c": []string{"not base64"}}, {"x5c": []string{"AAAA"}}, {"x5c": "not a list"}, {"x5t": "wrong"}} {
		keys.rotate()
		keys.keyID = "shared"
		published, tokens = append(published, keys.public(odd)), append(tokens, keys.sign(nil))
	}
	keys.rotate()
	keys.keyID = "shared"
	keys.serve(append(published, keys.public(vars{"use": "enc"}), keys.public(vars{"alg": "ES384"}))...)
	server := site.Start()

	for _, token := range tokens {
		server.WithToken(token).Must(whoAmI)
	}
	assert.EqualValues(t, 1, keys.fetches.Load())
	assert.Contains(t, server.Log(), "cut short")
	assert.Equal(t, "UNAUTHENTICATED", server.WithToken(keys.sign(nil)).Do(whoAmI).Code(), "its key is published only for other uses")
}

func TestANewKeyWithAnOldIdWorksAtOnce(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	keys := trustKeyServer(t, site)
	server := site.Start()
	id, old := keys.keyID, server.WithToken(keys.sign(nil))

	keys.rotate()
	keys.keyID = id
	keys.serve(keys.public())
	server.WithToken(keys.sign(nil)).Must(whoAmI)

	keys.Close()
	assert.Equal(t, "UNAUTHENTICATED", old.Do(whoAmI).Code())
}
