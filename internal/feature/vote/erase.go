package vote

import "github.com/ovation/ovation/internal/feature"

// Columns tells an erasure where a user's id is in the ballots, or in the votes on articles. A guest with that id is erased too.
func Columns(e *feature.Erasure, ballots bool) []feature.Column {
	kind := "NOT " + isBallot
	if ballots {
		kind = isBallot
	}
	voters := e.IDs("votes", "target_id, id", "voter_id", ", address = NULL, void_reason = CASE WHEN void_reason IS NOT NULL THEN '' END").Within(kind)
	columns := []feature.Column{e.Keys("votes", "target_id, id", "idempotency_key", voters.Where), voters}
	if !ballots {
		return columns
	}
	// A proxy's ballot has the proxy's key and address.
	proxies := e.IDs("votes", "target_id, id", "cast_by", ", address = NULL")
	return append(columns, e.Keys("votes", "target_id, id", "idempotency_key", proxies.Where), proxies)
}
