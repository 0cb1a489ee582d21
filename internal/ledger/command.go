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
	// answerWithin is the timeout of a command. Even after a read of Redis, its caller hears of an outage within ten seconds.
	answerWithin      = 7 * time.Second
	maxQueuedCommands = 32000
	// maxResends stops a command that causes a reset each time that it is sent.
	maxResends = 10
	// busyAfterHolds is how many holds in a row may decline a command before it ends as Busy.
	busyAfterHolds = 3
)

// The refusals that all kinds share. Their rules name the rest.
const (
	// NotFound is for an entity that does not exist. Go gives it, since Redis cannot know.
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
	ctx      context.Context
	command  *journal.Sent
	loaded   []journal.Loaded
	answered chan answer[T]
}

type answer[T any] struct {
	outcome Outcome[T]
	verdict journal.Verdict
	err     error
}

// Do has Lua decide a command, and returns once its outcome is in SQL. The rules get detail as JSON.
func (p *Partition[T]) Do(ctx context.Context, command journal.Command, detail any) (Outcome[T], error) {
	start := time.Now()
	ctx, cancel := context.WithTimeout(ctx, answerWithin)
	defer cancel()
	outcome, err := p.sendUntilJudged(ctx, &journal.Sent{Command: command, Digest: journal.Digest(command.Key), Detail: detail})
	p.metrics.countCommand(outcome.Refusal, err, start)
	return outcome, fault.Outage(err)
}

// sendUntilJudged supplies whatever Lua declined the command for, and sends it again.
func (p *Partition[T]) sendUntilJudged(ctx context.Context, command *journal.Sent) (Outcome[T], error) {
	var loaded []journal.Loaded
	var holds []string
	for resends, entity := 0, command.Entity; ; {
		got := p.send(&request[T]{ctx: ctx, command: command, loaded: loaded, answered: make(chan answer[T], 1)})
		var err error
		switch {
		case errors.Is(got.err, journal.ErrFull):
		case errors.Is(got.err, errNoEffect) && resends < maxResends:
			resends++
		case got.err != nil || got.verdict.Decline == "":
			return got.outcome, got.err
		case got.verdict.Decline == journal.LacksParticipants:
			loaded, err = p.loadParticipants(ctx, entity, got.verdict)
		case got.verdict.Decline == journal.Held && p.kind.OftenHeld:
			if holds = slices.Compact(append(holds, got.verdict.Token)); len(holds) == busyAfterHolds {
				return Outcome[T]{Refusal: Busy}, nil
			}
		case got.verdict.Decline == journal.Cold:
			var exists bool
			if exists, err = p.load(ctx, entity); err == nil && !exists {
				return Outcome[T]{Refusal: NotFound}, nil
			}
		}
		if err == nil {
			err = p.in.CheckErased(command.Voter.ID)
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
	}
}
