package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/procfs"

	"github.com/ovation/ovation/bench/load"
)

const (
	neighbourArticles = 50_000
	neighbourRecords  = 200_000
	neighbourPolls    = 1000
	wideOptions       = 200
	// headStart lets a neighbour open its connections and fill the server before the voters come.
	headStart = 700 * time.Millisecond

	castAndRecall = "mutation($id: ID!, $optionIds: [ID!]!) { pollVote(id: $id, optionIds: $optionIds) " +
		"{ ballot { id } poll { viewerBallot { optionIds } viewerBallotsLeft } userErrors { code } } }"
)

// hall is a server with what the neighbours ask about. All of its clients have the same address.
type hall struct {
	*server
	voters *crowd
	// kind is polls, with the reply that the voters ask for.
	kind *kind
	// The voters are in live. wide has the most options, large many ballots, and coupon many claims.
	live, wide, large, coupon entity
	records, redeemed         int
}

// neighbours measures what one client that stays inside every limit takes from the voters in a poll.
func neighbours(ctx context.Context, r *rig) error {
	for i, who := range []*contender{ovation, embedded} {
		stores := []string{"real", "embedded"}[i]
		if r.Stores != "both" && r.Stores != stores {
			continue
		}
		if err := r.with(ctx, who, func(s *server) error {
			h, err := s.prepareHall(ctx)
			if err != nil {
				return err
			}
			printTable(fmt.Sprintf("%d voters beside one neighbour, on %s stores; the targets are 300 MB and a ratio of 0.5, or 0.25 beside cheap requests", fewConnections, stores),
				slices.Concat([]string{"neighbour", "voters a second", "alone"}, ratioColumns, []string{"peak MB", "the neighbour's replies"}), nil)
			for _, n := range h.neighbours() {
				if len(r.Only) == 0 || slices.ContainsFunc(r.Only, func(text string) bool { return strings.Contains(n.name, text) }) {
					if err := h.measure(ctx, n); err != nil {
						return fmt.Errorf("%s: %w", n.name, err)
					}
				}
			}
			return nil
		}); err != nil {
			return fmt.Errorf("%s stores: %w", stores, err)
		}
	}
	return nil
}

func (s *server) prepareHall(ctx context.Context) (h *hall, err error) {
	h = &hall{server: s, records: scaled(s.rig, neighbourRecords)}
	s.kill()
	if err := s.rig.flush(ctx); err != nil {
		return nil, err
	}
	if err := s.seedArticles(ctx, scaled(s.rig, neighbourArticles)); err != nil {
		return nil, err
	}
	if err := s.execute(ctx, []string{pollRows(neighbourPolls, stillOpen)}); err != nil {
		return nil, err
	}
	if err := s.start(ctx); err != nil {
		return nil, err
	}
	for target, k := range map[*entity]*kind{&h.large: pollKind, &h.coupon: couponKind} {
		if *target, err = k.create(s, ctx); err != nil {
			return nil, err
		}
	}
	var options []map[string]string
	for i := range wideOptions {
		options = append(options, map[string]string{"label": fmt.Sprintf("Option number %d, with a label of some length", i)})
	}
	wide, err := s.admin(ctx, "mutation($options: [PollOptionInput!]!) { pollCreate(input: {question: \"Which?\", options: $options, listed: true}) { poll { id } } }",
		map[string]any{"options": options})
	if err != nil {
		return nil, err
	}
	h.wide.id = wide.Get("pollCreate.poll.id").String()
	if _, err := s.createShow(ctx, showCode, h.wide); err != nil {
		return nil, err
	}
	s.kill()
	if err := s.seed(ctx, claimRows(h.coupon, h.records, "'user' || i")...); err != nil {
		return nil, err
	}
	if err := s.seedBallots(ctx, &h.large, h.records); err != nil {
		return nil, err
	}
	recalling := *pollKind
	recalling.body = func(target entity, voter int) []byte {
		return commandBody(castAndRecall, target.id, `,"optionIds":["`+target.options[voter%len(target.options)]+`"]`)
	}
	h.kind = &recalling
	return h, nil
}

// measure prints a neighbour's row. Each has a new process, so that the peak of memory is its own, and a new poll.
func (h *hall) measure(ctx context.Context, n neighbour) (err error) {
	r := h.rig
	h.kill()
	if err := h.start(ctx); err != nil {
		return err
	}
	if h.live, err = h.createPoll(ctx); err != nil {
		return err
	}
	h.voters = h.crowdOn(h.kind, h.live)
	if _, err := h.voters.rate(ctx, fewConnections, scaled(r, warmUp/2)); err != nil {
		return err
	}
	var rates series
	replies := map[string]int{}
	for range r.Rounds {
		alone, err := h.voters.rate(ctx, fewConnections, scaled(r, r.Duration/2))
		if err != nil {
			return err
		}
		beside, err := h.rateBeside(ctx, n.pest(), replies)
		if err != nil {
			return err
		}
		rates.add(beside, alone)
	}
	var counts []string
	for _, outcome := range slices.Sorted(maps.Keys(replies)) {
		if n.mustSucceed && outcome != load.OK {
			return fmt.Errorf("every reply should be %s, and they were %v", load.OK, replies)
		}
		counts = append(counts, fmt.Sprintf("%d %s", replies[outcome], strings.TrimSpace(outcome)))
	}
	printRow(append(sideBySide(rates[0], rates[1], n.name), format(peakBytes(h.process.Process)/megabyte), strings.Join(counts, ", ")))
	return nil
}

func (h *hall) rateBeside(ctx context.Context, pest load.Pest, replies map[string]int) (float64, error) {
	r := h.rig
	plan := h.voters.plan(timed(fewConnections, scaled(r, r.Duration)))
	pestering, stop := context.WithCancel(ctx)
	defer stop()
	outcomes := make(chan map[string]int, 1)
	// The voters connect first, as those of a poll that is under way have.
	plan.Before = func(context.Context) error {
		go func() { outcomes <- pest.Run(pestering, h.addr) }()
		time.Sleep(scaled(r, headStart))
		return nil
	}
	samples, err := h.voters.sendAll(ctx, plan, load.OK)
	if err != nil {
		return 0, err
	}
	stop()
	for outcome, count := range <-outcomes {
		replies[outcome] += count
	}
	// What the neighbour has left behind must not slow the next round of the voters alone.
	time.Sleep(scaled(r, headStart))
	return samples.PerSecondUntil(plan.Duration), h.voters.check(ctx)
}

func peakBytes(of *os.Process) float64 {
	process, _ := procfs.NewProc(of.Pid)
	status, _ := process.NewStatus()
	return float64(status.VmHWM)
}
