// Package random makes ids that nobody can guess.
package random

import (
	"crypto/rand"
	mathrand "math/rand/v2"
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
	var seed [32]byte
	_, _ = rand.Read(seed[:]) // It never fails.
	return CodeFrom(seed, length)
}

// CodeFrom returns the Code that follows from a seed.
func CodeFrom(seed [32]byte, length int) string {
	// ChaCha8 is cryptographically strong, and needs none of the big numbers that crypto/rand would allocate for each letter.
	source, code := mathrand.New(mathrand.NewChaCha8(seed)), make([]byte, length)
	for i := range code {
		code[i] = codeLetters[source.IntN(len(codeLetters))]
	}
	return string(code)
}
