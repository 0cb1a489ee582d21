// Package random makes ids that nobody can guess.
package random

import (
	"crypto/rand"
	"math/big"
	"strings"
)

const (
	// idLength gives 100 bits.
	idLength  = 20
	idLetters = "abcdefghijklmnopqrstuvwxyz234567"
	// codeLetters leaves out what is misread as something else: 0, O and Q; 1 and I; 2 and Z; 5 and S; 6 and G; 8 and B; and V, for U.
	codeLetters = "ACDEFHJKLMNPRTUWXY3479"
)

// ID returns an id that is safe in a key, a hint and a URL.
func ID() string { return strings.ToLower(rand.Text()[:idLength]) }

// IsID reports whether ID could have returned id.
func IsID(id string) bool { return len(id) == idLength && strings.Trim(id, idLetters) == "" }

// Code returns a code for people to type, of about 4.5 bits a character.
func Code(length int) string {
	code := make([]byte, length)
	for i := range code {
		place, _ := rand.Int(rand.Reader, big.NewInt(int64(len(codeLetters)))) // The reader never fails.
		code[i] = codeLetters[place.Int64()]
	}
	return string(code)
}
