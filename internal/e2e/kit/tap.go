package kit

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
)

// The scripts that tests intercept, by their files under internal.
const (
	BatchScript       = "ledger/journal/batch.lua"
	CheckScript       = "ledger/journal/check.lua"
	TrimScript        = "ledger/journal/trim.lua"
	HoldScript        = "ledger/journal/hold.lua"
	ReleaseScript     = "ledger/journal/release.lua"
	ReadScript        = "ledger/journal/read.lua"
	SweepScript       = "ledger/journal/sweep.lua"
	RankingLoadScript = "feature/article/ranking_load.lua"
)

// Tap is a hook on one server's Redis client. It intercepts the scripts of one partition, and can give them a fake clock.
type Tap struct {
	t         *testing.T
	partition string
	// stoppedAt, unless it is zero, is what Redis's clock shows, in milliseconds.
	stoppedAt *atomic.Int64

	mu sync.Mutex
	// traps has the test that waits for each script, by the first line of the script's file.
	traps map[string]chan *ScriptCall
}

// NewTap returns a tap that lets everything through until it is told to catch a script.
func NewTap(t *testing.T, partition string) *Tap {
	return &Tap{t: t, partition: partition, stoppedAt: &atomic.Int64{}, traps: map[string]chan *ScriptCall{}}
}

// OnSameClock returns a tap for another server, on the same clock.
func (p *Tap) OnSameClock() *Tap {
	other := NewTap(p.t, p.partition)
	other.stoppedAt = p.stoppedAt
	return other
}

// SetClock stops the clock that the scripts see.
func (p *Tap) SetClock(at time.Time) { p.stoppedAt.Store(at.UnixMilli()) }

// AdvanceClock moves a stopped clock, backwards too.
func (p *Tap) AdvanceClock(by time.Duration) { p.stoppedAt.Add(by.Milliseconds()) }

// Catch stops the next call of a script before it is sent. Its result waits for that call.
func (p *Tap) Catch(script string) func() *ScriptCall {
	source, err := os.ReadFile(filepath.Join(Root(p.t), "internal", script))
	require.NoError(p.t, err)
	firstLine, _, _ := strings.Cut(string(source), "\n")
	return p.setTrap(firstLine)
}

// CatchEntries stops the archiver's next read that has found entries, before the archiver gets them. Its result waits for that read.
func (p *Tap) CatchEntries() func() *ScriptCall { return p.setTrap(journalRead) }

const journalRead = "a read of the journal"

func (p *Tap) setTrap(firstLine string) func() *ScriptCall {
	trap := make(chan *ScriptCall, 1)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.traps[firstLine] = trap
	return func() *ScriptCall {
		p.t.Helper()
		select {
		case call := <-trap:
			return call
		case <-time.After(Timeout):
			require.FailNow(p.t, "the server never made the call: "+firstLine)
			return nil
		}
	}
}

func (p *Tap) takeTrap(source string) chan *ScriptCall {
	p.mu.Lock()
	defer p.mu.Unlock()
	for firstLine, trap := range p.traps {
		if strings.Contains(source, firstLine) {
			delete(p.traps, firstLine)
			return trap
		}
	}
	return nil
}

func (p *Tap) DialHook(next redis.DialHook) redis.DialHook { return next }

func (p *Tap) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

func (p *Tap) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		const sourceArg, keyArg = 1, 3
		args := cmd.Args()
		if reading, ok := cmd.(*redis.TimeCmd); ok && p.stoppedAt.Load() != 0 {
			reading.SetVal(time.UnixMilli(p.stoppedAt.Load()))
			return nil
		}
		if read, ok := cmd.(*redis.XStreamSliceCmd); ok && strings.Contains(cmd.String(), ":"+p.partition+"}") {
			if err := next(ctx, cmd); err != nil {
				return err
			}
			return p.offer(journalRead, &ScriptCall{Cmd: redis.NewCmd(ctx, read.Args()...), Send: func() {}, done: make(chan struct{})})
		}
		if !strings.HasPrefix(cmd.Name(), "eval") || !strings.Contains(args[keyArg].(string), ":"+p.partition+"}") {
			return next(ctx, cmd)
		}
		if cmd.Name() == "evalsha" {
			// This makes the server send the script's source, by which the tap recognises it.
			return redis.ErrNoScript
		}
		call := &ScriptCall{Cmd: cmd.(*redis.Cmd), done: make(chan struct{})}
		call.Send = func() {
			if at := p.stoppedAt.Load(); at != 0 {
				args[sourceArg] = strings.Replace(args[sourceArg].(string), "redis.call('TIME')", fmt.Sprintf("{ %d, %d }", at/1000, at%1000*1000), 1)
			}
			cmd.SetErr(next(context.WithoutCancel(ctx), cmd))
		}
		return p.offer(args[sourceArg].(string), call)
	}
}

// offer hands a call to the trap that is set for it, and otherwise lets it through.
func (p *Tap) offer(source string, call *ScriptCall) error {
	trap := p.takeTrap(source)
	if trap == nil {
		call.Send()
		return call.Err()
	}
	trap <- call
	select {
	case <-call.done:
		return call.Err()
	case <-p.t.Context().Done():
		return io.EOF
	}
}

// ScriptCall is a call that was caught. Its server waits until Answer, Pass or Lose.
type ScriptCall struct {
	*redis.Cmd
	// Send runs the script in Redis, and keeps the reply from the server.
	Send func()
	done chan struct{}
}

// SendTo runs the script in another Redis.
func (c *ScriptCall) SendTo(other redis.UniversalClient) {
	c.SetErr(other.Process(context.Background(), c.Cmd))
}

// Answer gives the server the last reply.
func (c *ScriptCall) Answer() { close(c.done) }

// Pass runs the script, answers the server, and returns the reply.
func (c *ScriptCall) Pass() any {
	c.Send()
	defer c.Answer()
	return c.Val()
}

// Lose tells the server that the connection broke, whether or not the script has run.
func (c *ScriptCall) Lose() {
	c.SetErr(io.EOF)
	c.Answer()
}

// Tapped is a server whose scripts a test can intercept.
type Tapped struct {
	*Server
	*Tap
}

// StartTapped is Start for a server that reaches Redis through a tap.
func (s *Site) StartTapped(through *Tap) Tapped { return Tapped{s.Start(WithHook(through)), through} }
