// Bench measures Ovation beside its peers, on a private Redis and PostgreSQL with fsync on, and prints Markdown.
// From the repository's top:
//
//	go -C bench run . ballots                   # one scenario, beside its peers
//	go -C bench run . ballots --servers 3 --far # the same in another shape
//	go -C bench run . --smoke                   # all of them, small, to check their counts
package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

// scenario measures one kind of work. The harness gives it new servers in the shape that the flags ask for, repeats it for
// each contender and round, and prints the medians of what it reports. It must fail unless its counts are exact.
type scenario struct {
	name, title string
	run         func(*site)
	// peers are measured beside Ovation unless --beside names others.
	peers []string
	// long scenarios have one round unless --rounds asks for more.
	long bool
}

var scenarios = []scenario{
	{name: "ballots", title: "Ballots with the results in their reply", run: rateOf(ballots), peers: []string{"batched"}},
	{name: "bare", title: "Ballots with only their id in the reply", run: rateOf(bareBallots), peers: []string{"batched", "plain", "noop"}},
	{name: "votes", title: "Votes on 25 articles", run: rateOf(votes), peers: []string{"plain"}},
	{name: "vote", title: "Votes on one article", run: rateOf(votesOnOne), peers: []string{"plain"}},
	{name: "front", title: "The front page: 25 articles with viewerHasVoted", run: rateOf(frontPages), peers: []string{"plain"}},
	{name: "claims", title: "Claims of one coupon", run: rateOf(claims), peers: []string{"plain"}},
	{name: "applies", title: "Applies of one code", run: rateOf(applies), peers: []string{"plain"}},
	{name: "rush", title: "Ten users claim for each coupon in stock", run: rushOf(claimsOf), peers: []string{"plain"}},
	{name: "sale", title: "Ten customers apply a code for each coupon in stock", run: rushOf(appliesOf), peers: []string{"plain"}},
	{name: "watchers", title: "Websockets that watch a poll", run: watchers, peers: []string{"centrifuge"}},
	{name: "watched", title: "Ballots while websockets watch their poll", run: watched},
	{name: "neighbours", title: "The share of their rate that voters keep beside one client", run: neighbours, long: true},
	{name: "overload", title: "More ballots than the servers can take", run: overload, long: true},
	{name: "hall", title: "Guests behind one address tap at once", run: hall, long: true},
	{name: "meeting", title: "A meeting of 10,000 members", run: meeting, long: true},
	{name: "boards", title: "10,000 boards and a million articles", run: boards, peers: []string{"embedded"}, long: true},
	{name: "conference", title: "5,000 phones watch a conference's questions", run: conference, long: true},
	{name: "event", title: "A million voters in one poll", run: event, long: true},
	{name: "events", title: "Events and a webhook", run: events, long: true},
	{name: "everything", title: "Every call, on small entities and on large ones", run: everything, peers: []string{"embedded"}, long: true},
	{name: "import", title: "An import of articles", run: importArticles, long: true},
	{name: "soak", title: "A steady load, under which nothing may grow", run: soak, long: true},
}

// shape is how a contender is deployed, and what else it has to do.
type shape struct {
	Servers  int            `default:"1" help:"Servers that share the stores and the load."`
	Far      bool           `help:"Put both stores 2 ms away."`
	Embedded bool           `help:"Run Ovation on its embedded stores. The peers stay on the real ones."`
	Busy     map[string]int `mapsep:"," placeholder:"WORK=RATE,..." help:"Other work a second, of ballots, votes, front, claims or applies. An admin also closes, presents and voids."`
}

var production = shape{Servers: 3, Far: true, Busy: map[string]int{"ballots": 500, "votes": 100, "applies": 50}}

// flags are the command line.
var flags struct {
	Scenarios  []string `arg:"" optional:"" enum:"${scenarios}" help:"Any of ${enum}."`
	Shape      shape    `embed:""`
	Production bool     `help:"Short for --servers 3 --far --busy ballots=500,votes=100,applies=50."`
	Beside     []string `placeholder:"NAME" help:"What to compare with, in place of the scenario's peers: none; batched, plain, noop or centrifuge; release; the absolute path of another build of Ovation; or this build as one-server, embedded or idle (without --busy)."`

	Rounds      int           `help:"Rounds for each contender. By default 3, or 1 in a long scenario."`
	Duration    time.Duration `default:"3s" help:"The length of a timed round."`
	Connections int           `default:"256" help:"Connections that send at once."`
	Rate        int           `help:"Send so many requests a second, in place of as many as the servers take."`

	Only     []string      `placeholder:"TEXT" help:"Try only the neighbours whose name has one of these texts."`
	Articles int           `default:"100000" help:"The size of the import."`
	Alone    bool          `help:"Stop the servers before the import."`
	SoakFor  time.Duration `default:"20m" help:"The length of the soak."`
	Smoke    bool          `help:"One round, at a twentieth of the size. Its figures mean nothing. With no scenario it runs them all."`
}

// scaled shrinks a count or a duration for a smoke run.
func scaled[T int | time.Duration](full T) T {
	if flags.Smoke {
		return max(full/20, 1)
	}
	return full
}

func main() {
	var names []string
	for _, s := range scenarios {
		names = append(names, s.name)
	}
	command := kong.Parse(&flags, kong.Vars{"scenarios": strings.Join(names, ",")})
	if flags.Production {
		flags.Shape.Servers, flags.Shape.Far, flags.Shape.Busy = production.Servers, production.Far, production.Busy
	}
	command.FatalIfErrorf(checkFlags(names))

	workDir = must(os.MkdirTemp("", "ovation-bench-"))
	defer os.RemoveAll(workDir)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() { failf("%v", <-signals) }()
	openStores()
	if flags.Smoke {
		fmt.Println("This is a smoke run: its figures mean nothing.")
	}
	for _, s := range scenarios {
		if len(flags.Scenarios) == 0 || slices.Contains(flags.Scenarios, s.name) {
			compare(s, flags.Shape)
		}
	}
	if len(flags.Scenarios) == 0 {
		// A whole smoke run also checks the harness's other shapes.
		compare(scenarios[0], production)
		compare(scenarios[0], shape{Servers: 1, Embedded: true})
	}
}

func checkFlags(names []string) error {
	for work, rate := range flags.Shape.Busy {
		if otherWork[work] == nil || rate < 1 {
			return fmt.Errorf("--busy cannot send %s=%d; see --help", work, rate)
		}
	}
	switch {
	case len(flags.Scenarios) == 0 && !flags.Smoke:
		return fmt.Errorf("name some of these scenarios: %s", strings.Join(names, ", "))
	case flags.Shape.Servers < 1 || flags.Connections < 1 || flags.Articles < 1 || flags.Rounds < 0 || flags.Rate < 0 || flags.Duration < time.Second:
		return errors.New("counts must be at least 1, and --duration at least 1s")
	case flags.Shape.Embedded && (flags.Shape.Far || flags.Shape.Servers > 1):
		return errors.New("the embedded stores are inside one server, so --embedded excludes --far and --servers")
	}
	return nil
}
