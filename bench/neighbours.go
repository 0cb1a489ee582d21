package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/bench/load"
)

// neighbourhood is a site with what the neighbours ask about. All of its clients have the same address.
type neighbourhood struct {
	*site
	// The voters are in live. wide has the most options and is on show, and large has many ballots.
	live, wide, large poll
	show              show
	// claims are the ids of one coupon's claims, and as many as large has ballots. The user of each is its claimant.
	claims []string
}

func claimant(number int) string { return fmt.Sprint("user", number) }

// neighbours measures what one client that stays inside every limit takes from the voters in a poll.
func neighbours(s *site) {
	n := populate(s)
	for i, each := range n.floods() {
		if len(flags.Only) > 0 && !slices.ContainsFunc(flags.Only, func(text string) bool { return strings.Contains(each.name, text) }) {
			continue
		}
		// Each flood meets new processes and a new poll, so that none inherits another's memory or spent rates.
		s.restart()
		n.live = s.createPoll(nil)
		n.measure(n.floods()[i])
	}
}

func populate(s *site) *neighbourhood {
	const articles, groups, openPolls, records = 50_000, 10, 1000, 200_000
	s.stop()
	run(s.command("import", "articles", writeHistory(scaled(articles), groups)))
	s.start()
	for range scaled(openPolls) {
		s.createPoll(object{"listed": true, "options": labelled(2, "Option %d")})
	}
	n := &neighbourhood{site: s, large: s.createPoll(nil), claims: make([]string, scaled(records))}
	n.live = n.large
	n.wide = s.createPoll(object{"listed": true, "options": labelled(200, "Option number %d, with a label of some length")})
	n.show = s.createShow(n.wide)
	voters, claimants, plan := s.ballotsIn(n.large, bareReply), claims(s), exactly(len(n.claims))
	voters.token, claimants.token = newcomer, func(number int) string { return sign(claimant(number)) }
	voters.send(plan)
	plan.Reply = func(number int, body []byte) {
		n.claims[number] = gjson.GetBytes(body, "data.couponClaim.claim.id").String()
	}
	claimants.send(plan)
	s.analyze("articles, article_groups, polls, votes, claims")
	return n
}

func (n *neighbourhood) measure(f flood) {
	// headStart lets a flood open its connections and fill the server before the voters come.
	const headStart = 700 * time.Millisecond
	voters := n.ballotsIn(n.live, "ballot { id } poll { viewerBallot { optionIds } viewerBallotsLeft }")
	voters.warmUp(fewConnections)
	alone := voters.send(flatOut(fewConnections, scaled(flags.Duration/2))).PerSecond()

	var replies map[string]int
	var stop func()
	plan := flatOut(fewConnections, scaled(flags.Duration))
	// The voters connect first, as those of a poll that is under way have.
	plan.Before = func() {
		stop = inBackground(func(ctx context.Context) { replies = f.Run(ctx, n.addrs) })
		time.Sleep(scaled(headStart))
	}
	inTime := slices.DeleteFunc(voters.send(plan), func(sample load.Sample) bool { return sample.Answered > plan.Duration })
	beside := float64(len(inTime)) / plan.Duration.Seconds()
	stop()
	progress("%s: %.0f ballots a second, %.0f alone; %.0f MB; its replies: %v", f.name, beside, alone, n.peakMB(), replies)
	for outcome := range replies {
		if f.mustSucceed && outcome != load.OK {
			failf("every reply should be %s", load.OK)
		}
	}
	n.report("Peak memory, MB", n.peakMB())
	n.report(f.name, beside/alone)
}
