package ledger

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/ledger/journal"
)

const (
	// answerWithin is how long a caller waits at most. With a read of Redis before it, that is under ten seconds.
	answerWithin      = 7 * time.Second
	maxQueuedCommands = 32000
	// maxResends stops a command that causes a reset each time that it is sent.
	maxResends = 10
	// busyAfterHolds different holds have declined one command, the next is taken to follow at once too.
	busyAfterHolds = 3
)

// The refusals that all kinds share. Their rules name the rest.
const (
	// NotFound is the one verdict that Go gives.
	NotFound = string(fault.NotFound)
	// Repeated is for a key that the voter has used before.
	Repeated = "REPEATED"
	// Busy is for a kind that is OftenHeld. The command has had no effect, and its sender should judge it under a hold.
	Busy = "BUSY"
)

// UnknownRefusal is the internal error for a refusal that a feature's Lua has given and its Go does not know.
func UnknownRefusal(name string) error {
	return fmt.Errorf("the rules gave the unknown refusal %q", name)
}

var (
	errQueueFull = errors.New("too many commands are waiting for Redis")
	// errNoEffect is for a command that is known to have had no effect, and so can be sent again.
	errNoEffect = errors.New("redis had to be reset")
)

// Outcome is the committed result of a command. Its entity has the counts as the command's batch left
// them, and is shared with the batch's other callers, so nobody may change it.
type Outcome[T any] struct {
	Seen[T]
	// Refusal is empty if the command was accepted. RecordID is then the id of its record.
	Refusal  string
	RecordID int64
	// Spent is how much of their allowance the voter has then used.
	Spent int
}

// request is one sending of a command.
type request[T any] struct {
	ctx, expiry context.Context
	command     *journal.Sent
	loaded      []journal.Loaded
	answered    chan answer[T]
}

type answer[T any] struct {
	outcome Outcome[T]
	verdict journal.Verdict
	err     error
}

// Do takes a command down the hot path, and returns once its outcome is in SQL. The rules get detail as JSON.
func (p *Partition[T]) Do(ctx context.Context, command journal.Command, detail any) (Outcome[T], error) {
	start := time.Now()
	outcome, err := p.sendUntilJudged(ctx, p.expiries.After(start, answerWithin), &journal.Sent{Command: command, Digest: journal.Digest(command.Key), Detail: detail})
	p.metrics.countCommand(outcome.Refusal, err, start)
	return outcome, fault.Outage(err)
}

// sendUntilJudged supplies whatever Lua declined the command for, and sends it again.
func (p *Partition[T]) sendUntilJudged(ctx, expiry context.Context, command *journal.Sent) (Outcome[T], error) {
	var loaded []journal.Loaded
	var holds []string
	for resends, entity := 0, command.Entity; ; {
		got := p.send(&request[T]{ctx: ctx, expiry: expiry, command: command, loaded: loaded, answered: make(chan answer[T], 1)})
		var err error
		switch {
		case errors.Is(got.err, journal.ErrFull):
		case errors.Is(got.err, errNoEffect) && resends < maxResends:
			resends++
		case got.err != nil || got.verdict.Decline == "":
			return got.outcome, got.err
		case got.verdict.Decline == journal.LacksParticipants:
			loaded, err = p.loadParticipants(expiry, entity, got.verdict)
		case got.verdict.Decline == journal.Held && p.kind.OftenHeld:
			if holds = slices.Compact(append(holds, got.verdict.Token)); len(holds) == busyAfterHolds {
				return Outcome[T]{Refusal: Busy}, nil
			}
		case got.verdict.Decline == journal.Cold:
			var exists bool
			if exists, err = p.load(expiry, entity); err == nil && !exists {
				return Outcome[T]{Refusal: NotFound}, nil
			}
		}
		if err == nil {
			err = p.in.Readmit(command.Voter.ID)
		}
		if err != nil {
			return Outcome[T]{}, err
		}
	}
}

func (p *Partition[T]) send(r *request[T]) answer[T] {
	select {
	case p.queue <- r:
	default:
		return answer[T]{err: errQueueFull}
	}
	select {
	case got := <-r.answered:
		return got
	case <-r.ctx.Done():
		return answer[T]{err: r.ctx.Err()}
	case <-r.expiry.Done():
		return answer[T]{err: r.expiry.Err()}
	}
}
