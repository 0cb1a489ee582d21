// Bench measures Ovation beside its peers, on a private Redis and PostgreSQL with fsync on, and prints Markdown.
// From the repository's top:
//
//	go -C bench run .                  # every scenario
//	go -C bench run . ballots --smoke  # a few seconds, to see that it works
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

// scenario measures one kind of work and prints its table. It fails if a count is not exact.
type scenario struct {
	name string
	run  func(context.Context, *rig) error
}

var scenarios = []scenario{
	{"replies", replies},
	{"ballots", ballots},
	{"distant", distant},
	{"servers", severalServers},
	{"trips", loneTrips},
	{"mixed", mixed},
	{"overload", overload},
	{"hall", guestHall},
	{"watched", watched},
	{"sockets", socketBallots},
	{"pages", pages},
	{"lone", lone},
	{"terms", terms},
	{"articles", articleVotes},
	{"rush", rush},
	{"front", frontPage},
	{"watchers", watchers},
	{"event", event},
	{"present", present},
	{"feed", resultsFeed},
	{"growth", growth},
	{"archive", archive},
	{"outage", outage},
	{"spread", spread},
	{"reload", reload},
	{"cold", cold},
	{"flood", flood},
	{"release", besideRelease},
	{"neighbours", neighbours},
	{"apply", applyRush},
	{"check", checkGrowth},
	{"codes", codes},
	{"expiry", expiry},
	{"import", importArticles},
	{"lists", readerLists},
	{"bans", bans},
	{"cheat", cheat},
	{"soak", soak},
}

type options struct {
	Scenarios   []string      `arg:"" optional:"" enum:"${scenarios}" help:"Any of ${enum}. By default, all."`
	Rounds      int           `default:"5" help:"Rounds for each contender."`
	Duration    time.Duration `default:"10s" help:"The length of a timed round."`
	Connections int           `default:"256" help:"Connections that send at once."`
	Kind        string        `default:"all" enum:"all,polls,articles,coupons" help:"The entities for outage, spread, reload, cold, flood, release and servers: one of ${enum}."`
	Only        []string      `placeholder:"TEXT" help:"Try only the neighbours whose name has one of these texts."`
	Stores      string        `default:"both" enum:"both,real,embedded" help:"The stores for neighbours: one of ${enum}."`
	Release     string        `type:"existingfile" placeholder:"PATH" help:"A build of the release. By default it is built from the checkout's history."`
	Peers       int           `default:"9" help:"Measure only so many of the peers, in the order of their table. 0 is for a profile."`
	SoakFor     time.Duration `default:"20m" help:"The length of the soak, which runs only if it is named or with --smoke."`
	Smoke       bool          `help:"One round, at a twentieth of the size. Its figures mean nothing."`
}

const smokeDivisor = 20

// scaled shrinks a count or a duration for a smoke run.
func scaled[T int | time.Duration](r *rig, full T) T {
	if r.Smoke {
		return full / smokeDivisor
	}
	return full
}

func main() {
	var names []string
	for _, s := range scenarios {
		names = append(names, s.name)
	}
	var chosen options
	command := kong.Parse(&chosen, kong.Vars{"scenarios": strings.Join(names, ",")})
	if chosen.Smoke {
		chosen.Rounds = 1
	}
	if chosen.Rounds < 1 || chosen.Connections < 1 || chosen.Duration < time.Second {
		command.Fatalf("--rounds and --connections must be at least 1, and --duration at least 1s")
	}
	command.FatalIfErrorf(run(chosen))
}

func run(chosen options) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	r := &rig{options: chosen}
	defer r.close()
	if err := r.open(ctx); err != nil {
		return err
	}
	if r.Smoke {
		fmt.Println("This is a smoke run: its figures mean nothing.")
	}
	for _, s := range scenarios {
		if len(chosen.Scenarios) > 0 && !slices.Contains(chosen.Scenarios, s.name) {
			continue
		}
		if err := s.run(ctx, r); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return nil
}
