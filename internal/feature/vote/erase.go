package vote

import "github.com/ovation/ovation/internal/feature"

// Columns tells an erasure where a user's id is in the ballots, or in the votes on articles. A guest with that id is erased too.
func Columns(e *feature.Erasure, ballots bool) []feature.Column {
	kind := "NOT " + isBallot
	if ballots {
		kind = isBallot
	}
	voters := e.IDs("votes", "target_id, id", "voter_id", ", address = NULL, void_reason = CASE WHEN void_reason IS NOT NULL THEN '' END").Within(kind)
	return []feature.Column{e.Keys("votes", "target_id, id", "idempotency_key", voters.Where), voters}
}
