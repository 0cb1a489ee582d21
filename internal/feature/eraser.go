package feature

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/ovation/ovation/internal/store"
)

// Eraser is a Service that has users' ids in its records.
type Eraser interface {
	// Erase takes a user out of its tables. It can be cut off anywhere, and run again.
	Erase(context.Context, *Erasure) error
}

// Erasure is the replacing of one user's id by a random one.
type Erasure struct {
	SQL             *store.SQL
	UserID, StandIn string
	// DryRun has the edits counted and not made, to learn whether the user is in any record.
	DryRun bool
	// Edited counts the rows that have changed so far.
	Edited int
}

// InKey replaces the id in one of the user's own idempotency keys or order ids, which programs often build from it.
// Different keys stay different, since none of them had the stand-in before.
func (e *Erasure) InKey(key string) string {
	// A short id, such as "bob" or "2024", may turn up by chance, so it is replaced only as a whole word.
	const letters, digits = 5, 8
	anywhere := len(e.UserID) >= digits || utf8.RuneCountInString(e.UserID) >= letters && strings.Trim(e.UserID, "0123456789") != ""
	var done strings.Builder
	for i := 0; i < len(key); {
		kept, skipped := key[i:i+1], 1
		// An erasure that was cut off may have left the stand-in here, and that may contain the id.
		if strings.HasPrefix(key[i:], e.StandIn) {
			kept, skipped = e.StandIn, len(e.StandIn)
		} else if strings.HasPrefix(key[i:], e.UserID) && (anywhere || !inWord(key, i-1) && !inWord(key, i+len(e.UserID))) {
			kept, skipped = e.StandIn, len(e.UserID)
		}
		done.WriteString(kept)
		i += skipped
	}
	return done.String()
}

// inWord knows only ASCII, because scripts such as Chinese put no space around an id.
func inWord(text string, i int) bool {
	return i >= 0 && i < len(text) && ('0' <= text[i] && text[i] <= '9' || 'a' <= text[i] && text[i] <= 'z' || 'A' <= text[i] && text[i] <= 'Z')
}
