//go:build unix && !race

package failure

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

// write is a step as the clerk has sent it, with its names filled in.
type write struct {
	step
	actor string
	// unknowns counts the calls before the answer that may have taken effect too.
	unknowns int
	answer   *kit.Reply
}

func (w *write) String() string {
	return fmt.Sprintf("%s by %s, after %d unknown outcomes: %s", w.field, w.actor, w.unknowns, w.answer)
}

func mutationOf(field string) string {
	name, _, _ := strings.Cut(field, "(")
	return name
}

// clerk is the client that goes through the scripts, one step at a time.
func (r *trial) clerk(ctx context.Context, random *rand.Rand) {
	// An erasure resets Redis, which would take away a burst's backlog and the board's idle articles, and could hide what a fault has done.
	if r.crowd == nil && random.IntN(2) == 0 {
		r.runScript(ctx, random, erasure)
	}
	for ctx.Err() == nil {
		for _, i := range random.Perm(len(scripts)) {
			r.runScript(ctx, random, scripts[i])
		}
	}
}

func (r *trial) runScript(ctx context.Context, random *rand.Rand, script []step) {
	names := map[string]string{"own": fmt.Sprint("own", r.clerkNumbers.Add(1))}
	for _, next := range script {
		if ctx.Err() != nil {
			return
		}
		w := &write{step: next, actor: fmt.Sprint("clerk", r.clerkNumbers.Add(1))}
		names["actor"] = w.actor
		w.field = os.Expand(w.field, func(name string) string { return strconv.Quote(names[name]) })
		w.row = os.Expand(w.row, func(name string) string { return "'" + names[name] + "'" })
		r.sendUntilAnswered(ctx, random, w, names["token"])
		if !assert.True(r.t, w.acknowledged(), "the clerk's write was refused or never answered: %s", w) {
			return
		}
		r.writes = append(r.writes, w)
		noteFields(names, w.answer.Get("it"))
	}
}

func (w *write) acknowledged() bool {
	repeatsRemoval := w.unknowns > 0 && strings.HasSuffix(mutationOf(w.field), "Remove")
	return w.answer != nil && (w.answer.Outcome() == kit.OK || repeatsRemoval && w.answer.Outcome() == "NOT_FOUND")
}

func noteFields(names map[string]string, object gjson.Result) {
	for name, value := range object.ForEach {
		if value.Type == gjson.JSON {
			noteFields(names, value)
		} else {
			names[name.Str] = value.Str
		}
	}
}

// sendUntilAnswered goes on after the last fault, since an erasure that was cut off must be repeated.
func (r *trial) sendUntilAnswered(ctx context.Context, random *rand.Rand, w *write, token string) {
	selection := w.selection
	if w.field != "guestSignIn" {
		selection += " userErrors { code }"
	}
	for lastInPlay := time.Now(); time.Since(lastInPlay) < 2*kit.Timeout; {
		time.Sleep(thinkTime)
		if ctx.Err() == nil {
			lastInPlay = time.Now()
		}
		s := pick(random, r.servers)
		process := s.process.Load()
		if process == nil || s.freezes.Load()%2 == 1 {
			continue
		}
		client := map[sender]*kit.Client{byActor: process.As(w.actor, identity.Admin), byNobody: process.Anonymous(), byToken: process.WithToken(token)}[w.by]
		w.answer = client.Try(fmt.Sprintf("mutation { it: %s { %s } }", w.field, selection))
		if !unsettled(w.answer.Outcome()) {
			return
		}
		if unknown(w.answer.Outcome()) {
			w.unknowns++
		}
	}
}

// checkWrites finds each write's row once, and its entry in the audit log. Only a write with no key may have an entry for each call that could have taken effect.
func (r *trial) checkWrites() {
	var found findings
	expect := func(w *write, most int, from string) {
		if rows := r.site.Count(from); rows == 0 {
			note(&found.lost, "%s: no row in %s", w, from)
		} else if rows > most {
			note(&found.doubled, "%s: %d rows in %s", w, rows, from)
		}
	}
	var testsTaken int64
	for _, w := range r.writes {
		name, mostEntries := mutationOf(w.field), 1+w.unknowns
		r.report.writes[name]++
		if strings.Contains(w.field, "idempotencyKey") {
			mostEntries = 1
		}
		if w.row != "" {
			expect(w, 1, w.row)
		}
		if name == "webhookTest" {
			if w.answer.IsNull("it.failure") {
				testsTaken++
			}
		} else if w.by == byActor {
			expect(w, mostEntries, fmt.Sprintf("audit_entries WHERE actor_id = '%s' AND action = '%s'", w.actor, name))
		}
	}
	r.report.lost += len(found.lost)
	r.report.doubled += len(found.doubled)
	assert.Empty(r.t, found.lost, "acknowledged to the clerk, and not in SQL")
	assert.Empty(r.t, found.doubled, "the clerk's, and in SQL too often")
	assert.GreaterOrEqual(r.t, r.testsReceived.Load(), testsTaken, "the tests that the receiver has, and those that it was said to have taken")
}
