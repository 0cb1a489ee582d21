package vote

import (
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/store"
)

// alsoErased is what goes with a voter's id.
const alsoErased = ", address = NULL, void_reason = CASE WHEN void_reason IS NOT NULL THEN '' END"

// EraseVoterIn is the step that replaces the user's id in their ballots of some polls. It leaves their keys to Columns.
func EraseVoterIn(e *feature.Erasure, pollIDs []string) store.Step {
	return store.Exec("UPDATE votes SET voter_id = ?"+alsoErased+" WHERE voter_id = ? AND target_id IN ?", e.StandIn, e.UserID, pollIDs)
}

// Columns tells an erasure where a user's id is in the ballots, or in the votes on articles. A guest with that id is erased too.
func Columns(e *feature.Erasure, ballots bool) []feature.Column {
	kind := "NOT " + isBallot
	if ballots {
		kind = isBallot
	}
	voters := e.IDs("votes", "target_id, id", "voter_id", alsoErased).Within(kind)
	columns := []feature.Column{e.Keys("votes", "target_id, id", "idempotency_key", "voter_id IN (@user, @standIn)").Within(kind), voters}
	if !ballots {
		return columns
	}
	// A proxy's ballot has the proxy's key and address.
	proxies := e.IDs("votes", "target_id, id", "cast_by", ", address = NULL")
	return append(columns, e.Keys("votes", "target_id, id", "idempotency_key", proxies.Where), proxies)
}
