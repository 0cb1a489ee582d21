package poll

import (
	"github.com/ovation/ovation/internal/feature/roll"
	"github.com/ovation/ovation/internal/feature/vote"
)

// Represented is a member whose proxy the caller is.
type Represented struct {
	roll.Member
	HasVoted bool
	Ballot   *vote.Vote
}
