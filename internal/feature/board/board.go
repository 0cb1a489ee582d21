// Package board has the rules that a set of articles shares: who posts, who votes, and for how long.
package board

import (
	"time"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/field"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/identity"
)

// Main is the id of the board that a request means if it names none.
const Main = "main"

// noEnd is the last second of the year 9999.
const noEnd = clock.Time(253402300799000)

// Audience is a value of the schema's Audience.
type Audience string

// Who may post or vote.
const (
	Moderators Audience = "MODERATORS"
	Users      Audience = "USERS"
	Anyone     Audience = "ANYONE"
)

// Board is a row of the table boards. The tag `field` declares what an admin sets; package field explains it.
type Board struct {
	ID string
	feature.Creation
	Title               string   `field:"title,max=200"`
	WhoPosts            Audience `field:"whoPosts,default=USERS"`
	WhoVotes            Audience `field:"whoVotes,default=USERS"`
	ReviewFirst         bool     `field:"reviewFirst,default=false"`
	Anonymous           bool     `field:"anonymous,default=false"`
	RequireLink         bool     `field:"requireLink,default=false"`
	VotingWindowSeconds *int     `field:"votingWindowSeconds,min=1"`

	// FollowsServer is true of Main until its window is set.
	FollowsServer bool
	IDRange       IDRange
	// Revision is above every other board's after each change, which is how a server finds the boards that have changed.
	Revision  int64
	RemovedAt *clock.Time

	// serverWindow is exact, where VotingWindowSeconds may be rounded.
	serverWindow time.Duration
}

// Fields is what a create or an update of a board may give.
var Fields = field.Of[Board]()

// follow gives Main the server's window, unless it has its own.
func (b *Board) follow(serverWindow time.Duration) *Board {
	if b.FollowsServer {
		b.serverWindow, b.VotingWindowSeconds = serverWindow, new(int(serverWindow.Seconds()))
	}
	return b
}

// VotingEnd returns when an article that is posted at some instant stops taking votes.
func (b *Board) VotingEnd(postedAt clock.Time) clock.Time {
	switch {
	case b.FollowsServer:
		return postedAt.Add(b.serverWindow)
	case b.VotingWindowSeconds == nil:
		return noEnd
	}
	return postedAt.Add(time.Duration(*b.VotingWindowSeconds) * time.Second)
}

// IsEndless reports whether VotingEnd has returned an instant for a board with no window.
func IsEndless(votingEnd clock.Time) bool { return votingEnd == noEnd }

// Admit refuses a caller who is not in one of the board's audiences. The verb is what they were about to do.
func (b *Board) Admit(caller *identity.Caller, audience Audience, verb string) error {
	switch {
	case audience == Moderators && !caller.Has(identity.Moderator):
		return fault.New(fault.Forbidden, "only a moderator or an admin may %s on this board", verb)
	case audience == Anyone || !caller.Guest:
		return nil
	case b.ID == Main:
		// A program that names no board gets the error that any other call gives a guest.
		return fault.New(fault.Forbidden, "a guest may not %s on this board; sign in", verb)
	}
	return fault.Refuse(fault.SignInRequired, "a guest may not %s on this board; sign in", verb)
}
