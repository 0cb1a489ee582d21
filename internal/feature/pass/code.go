package pass

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/random"
)

// codeLength gives 89 bits. They alone keep a code from being guessed, since a right code is never refused for earlier misses.
const codeLength, groupLength = 20, 4

var separators = strings.NewReplacer(" ", "", "-", "")

// codeFrom returns a code as it is printed: in groups, with dashes between them.
func codeFrom(seed []byte) string {
	var groups []string
	for group := range slices.Chunk([]byte(random.CodeFrom([32]byte(seed), codeLength)), groupLength) {
		groups = append(groups, string(group))
	}
	return strings.Join(groups, "-")
}

// hashOf is the same however a code is typed. It reports false for a text of another length.
// A code is as hard to guess as a key, so its hash needs neither a salt nor a slow function.
func hashOf(typed string) (hash string, ok bool) {
	code := strings.ToUpper(separators.Replace(input.Plain(typed)))
	sum := sha256.Sum256([]byte(code))
	return hex.EncodeToString(sum[:16]), len(code) == codeLength
}
