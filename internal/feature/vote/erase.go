package vote

import "github.com/ovation/ovation/internal/feature"

// Columns is where an erasure finds a user among the ballots, or among the votes on articles. A guest with that id goes too.
func Columns(e *feature.Erasure, ballots bool) []feature.Column {
	kind := "NOT " + isBallot
	if ballots {
		kind = isBallot
	}
	voters := e.IDs("votes", "target_id, id", "voter_id", ", address = NULL, void_reason = CASE WHEN void_reason IS NOT NULL THEN '' END").Within(kind)
	return []feature.Column{e.Keys("votes", "target_id, id", "idempotency_key", voters.Where), voters}
}
