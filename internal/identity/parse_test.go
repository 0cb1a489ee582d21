package identity

import (
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/require"
)

func newAuthority(t testing.TB) *Authority {
	authority, err := New(Config{Secret: []byte(strings.Repeat("s", 32))})
	require.NoError(t, err)
	t.Cleanup(authority.Close)
	return authority
}

func TestIssuedTokensNeedNoParser(t *testing.T) {
	authority := newAuthority(t)
	for _, guest := range []bool{false, true} {
		text, err := authority.Issue(Caller{ID: "alice", Guest: guest, ExpiresAt: time.Now()})
		require.NoError(t, err)
		token := authority.parseOwn(text)
		require.NotNil(t, token)
		require.Equal(t, guest, isGuests(token))
	}
}

// FuzzOwnTokens signs any payload with either key under either header, and then replaces a stretch of the token.
func FuzzOwnTokens(f *testing.F) {
	for _, payload := range []string{`{"sub":"alice","exp":1e10,"roles":["admin"]}`, `{"sub":"a","sub":"b"}`, `{"sub":"\ud800"}`, `null`, `[]`, `{}{}`} {
		f.Add(payload, uint8(0), uint8(0), "")
		f.Add(payload, uint8(1), uint8(43), "")
		f.Add(payload, uint8(5), uint8(1), "A")
		f.Add(payload, uint8(5), uint8(0), "\n")
		f.Add(payload, uint8(0), uint8(0), ".")
	}
	authority := newAuthority(f)
	f.Fuzz(func(t *testing.T, payload string, fromEnd, length uint8, replacement string) {
		for header := range ownHeaders {
			for _, key := range [][]byte{authority.userKey, authority.guestKey} {
				text := header + "." + encodeSegment(payload)
				sum, err := jwt.SigningMethodHS256.Sign(text, key)
				require.NoError(t, err)
				text += "." + encodeSegment(string(sum))
				end := max(len(text)-int(fromEnd), 0)
				text = text[:max(end-int(length), 0)] + replacement + text[end:]

				got, gotErr := authority.parse(t.Context(), text)
				want, wantErr := authority.parser.Parse(text, func(token *jwt.Token) (any, error) { return authority.keyFor(t.Context(), token) })
				require.Equal(t, wantErr, gotErr)
				if wantErr == nil {
					require.Equal(t, isGuests(want), isGuests(got))
					require.Equal(t, want.Claims, got.Claims)
				}
			}
		}
	})
}
