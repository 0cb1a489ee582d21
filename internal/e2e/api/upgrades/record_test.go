package upgrades

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/store"
)

var recordRelease = flag.String("record-release", "", "make this folder in testdata/release anew; needs git, sqlite3 and pg_dump")

// These two creates set every field, since the release stored a digest of them that a repeat must match.
var (
	keyedPollCreate = api.Merged(api.PollInput(vars{
		"question": "several", "options": []vars{{"label": "Ä <a>", "imageUrl": "https://example.com/a.png?x=1&y=2"}, {"label": "B"}, {"label": "C"}},
		"opensAt": "2020-01-01T00:00:00.5+02:00", "closesAt": api.FarFuture, "maxChoices": 2, "ballotsPerVoter": 3,
		"allowGuests": true, "listed": true, "resultsVisibility": "AFTER_VOTE",
	}), vars{"key": "several"})
	keyedCouponCreate = api.Merged(api.CouponInput(api.PercentOff("12.5"), vars{
		"name": "several", "code": "Several-1", "maxDiscount": "20", "minSubtotal": "10.5", "startsAt": "2020-01-01T00:00:00Z",
		"endsAt": api.FarFuture, "totalCount": 7, "claimsPerUser": 2, "allowSelfRedeem": true, "listed": true,
	}), vars{"key": "several"})
)

// These two leave out nearly every field that has a default.
func plainPollCreate() vars {
	return api.Merged(api.PollInput(vars{"question": "single", "allowGuests": true}), vars{"key": "single"})
}

func gatedCouponCreate(poll string) vars {
	return api.Merged(api.CouponInput(vars{"name": "gated", "endsAt": api.FarFuture, "requiresPollId": poll}), vars{"key": "gated"})
}

// TestRecordWhatAReleaseStores is no test, but the program that made testdata/release. Nothing else runs a release before the last.
func TestRecordWhatAReleaseStores(t *testing.T) {
	folder := recording(*recordRelease)
	if folder == "" {
		t.Skip("it runs only with -record-release")
	}
	commit, known := map[recording]kit.Release{firstRelease: kit.FirstRelease, firstReleaseOldRules: kit.FirstRelease, lastRelease: kit.LastRelease}[folder]
	require.True(t, known, "-record-release must name a folder in testdata/release")
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		site.Unmigrated()
		runRelease := func(votingWindow time.Duration, work func(*kit.Endpoint)) {
			site.Settings.VotingWindow = votingWindow
			release := site.LaunchCommit(commit).AwaitReady()
			work(release.Endpoint)
			require.NoError(t, release.Process.Signal(syscall.SIGTERM))
			require.Zero(t, release.Result().Status)
		}
		if folder == firstRelease {
			runRelease(shortLife, recordWhatExpires)
			time.Sleep(shortLife)
		}
		runRelease(87600*time.Hour, func(release *kit.Endpoint) {
			switch folder {
			case firstRelease:
				recordArticles(release)
				recordCoupons(release, recordPolls(release))
			case firstReleaseOldRules:
				recordOldRules(t, release)
			case lastRelease:
				recordLastRelease(release)
			}
			answers := storedAnswers{}
			for _, request := range requestsForEverything(release, commit) {
				answers[request] = storedAnswer(t, release, func(args ...string) kit.Result { return site.LaunchCommit(commit, args...).Result() }, request)
			}
			text, err := json.Marshal(answers)
			require.NoError(t, err)
			text = regexp.MustCompile(`,"(query|export) `).ReplaceAll(text, []byte(",\n\"$1 "))
			require.NoError(t, os.WriteFile(folder.file(site, ".json"), append(text, '\n'), 0o644))
		})

		dump := exec.Command("sqlite3", filepath.Join(site.Settings.DataDir, store.SQLiteFile), ".dump")
		if site.Real {
			dump = exec.Command("pg_dump", "--inserts", "--no-owner", "--no-privileges", site.Settings.DatabaseURL)
		}
		statements, err := dump.Output()
		require.NoError(t, err)
		// Comments, blank lines and psql's own commands go, as do settings that another version may not know.
		statements = regexp.MustCompile(`(?m)^(--.*|\\.*|SET .*|)\n`).ReplaceAll(statements, nil)
		require.NoError(t, os.WriteFile(folder.file(site, ".sql"), statements, 0o644))
	})
}

// requestsForEverything returns the queries and exports that show all that a release has stored. Only the votes of the first three articles are exported.
func requestsForEverything(release *kit.Endpoint, commit kit.Release) []string {
	requests := []string{"export claims", "export redemptions", "export votes --article 1", "export votes --article 2", "export votes --article 3"}
	for _, id := range release.Admin().Must(storedQueries["polls"]).Texts("polls.nodes.#.id") {
		requests = append(requests, "export votes --poll "+id)
	}
	for name := range storedQueries {
		requests = append(requests, "query "+name)
	}
	if commit == kit.LastRelease {
		requests = append(requests, "export adjustments", "export articles", "export bans")
		for name := range lastReleaseQueries {
			requests = append(requests, "query "+name)
		}
	}
	return requests
}

const shortLife = 3 * time.Second

func recordedPoll(release *kit.Endpoint, arguments vars) api.Poll {
	return api.CreatedPoll(release.Admin().Must(api.PollCreate, arguments))
}

func recordedCoupon(release *kit.Endpoint, arguments vars) string {
	return release.Admin().Must(api.CouponCreate, arguments).Text("couponCreate.coupon.id")
}

func recordedClaim(release *kit.Endpoint, user string, arguments vars) vars {
	return vars{"user": user, "claim": release.As(user).Must(api.CouponClaim, arguments).Text("couponClaim.claim.id")}
}

func recordWhatExpires(release *kit.Endpoint) {
	release.As("bob").Must(api.ArticleVote, vars{"id": api.PostArticle(release.As("alice"), vars{"title": "expired"})})
	poll := recordedPoll(release, api.PollInput(vars{"question": "expired", "closesAt": api.FromNow(shortLife)}))
	release.As("bob").Must(api.PollVote, poll.Keyed("k", 0))
	coupon := recordedCoupon(release, api.CouponInput(vars{"name": "expired", "endsAt": api.FromNow(shortLife)}))
	recordedClaim(release, "bob", vars{"id": coupon, "key": "k"})
	release.Admin().Must(api.CouponRedeem, recordedClaim(release, "carol", vars{"id": coupon}), vars{"order": "in time", "subtotal": api.USD("50")})
}

func recordArticles(release *kit.Endpoint) {
	open := vars{"id": api.PostArticle(release.As("alice"), vars{"title": "open", "link": "https://example.com/open", "groups": []string{"go"}})}
	for _, user := range []string{"bob", "withdrawn", "voided", "returned"} {
		release.As(user).Must(api.ArticleVote, open)
	}
	release.As("withdrawn").Must(api.ArticleUnvote, open)
	release.As("returned").Must(api.ArticleUnvote, open)
	release.As("returned").Must(api.ArticleVote, open)
	release.Admin().Must(api.VoidVotes, vars{"filter": vars{"articleId": open["id"], "voterIds": []string{"voided"}}})

	removed := vars{"id": api.PostArticle(release.As("alice"), vars{"title": "removed", "link": "https://example.com/removed"})}
	release.As("bob").Must(api.ArticleVote, removed)
	release.Admin().Must(api.ArticleRemove, removed)
}

func recordPolls(release *kit.Endpoint) (single api.Poll) {
	single = recordedPoll(release, plainPollCreate())
	release.As("bob").Must(api.PollVote, single.Keyed("k", 0))
	release.As("carol").Must(api.PollVote, single.Ballot(1))
	release.As("voided").Must(api.PollVote, single.Keyed("k", 2))
	api.NamedGuest(release, "used").Must(api.PollVote, single.Keyed("k", 0))
	api.NamedGuest(release, "unused").Must(api.PollVote, single.Ballot(0))
	release.Admin().Must(api.VoidVotes, single.Filter(vars{"voterIds": []string{"voided"}}))

	several := recordedPoll(release, keyedPollCreate)
	for _, key := range []string{"1", "2", "3"} {
		release.As("bob").Must(api.PollVote, several.Keyed(key, 0, 1))
	}
	for _, voter := range []*kit.Client{release.As("voided"), api.NamedGuest(release, "used")} {
		voter.Must(api.PollVote, several.Keyed("1", 0))
		voter.Must(api.PollVote, several.Keyed("2", 2))
	}
	release.Admin().Must(api.VoidVotes, several.Filter(vars{"voterIds": []string{"voided"}}))

	for _, question := range []string{"closed", "finalized"} {
		poll := recordedPoll(release, api.PollInput(vars{"question": question}))
		release.As("bob").Must(api.PollVote, poll.Keyed("k", 0))
		release.Admin().Must(api.PollClose, vars{"id": poll.ID})
		if question == "finalized" {
			release.Admin().Must(api.PollFinalize, vars{"id": poll.ID})
		}
	}
	recordedPoll(release, api.PollInput(vars{"question": "scheduled", "opensAt": api.FarFuture}))
	return single
}

func recordCoupons(release *kit.Endpoint, single api.Poll) {
	several, checkout := recordedCoupon(release, keyedCouponCreate), release.As("till", identity.Checkout)
	claim := func(user, key string) vars { return recordedClaim(release, user, vars{"id": several, "key": key}) }
	checkout.Must(api.CouponRedeem, claim("bob", "1"), vars{"order": "paid", "subtotal": api.USD("50")})
	claim("bob", "2")
	refunded := claim("refunded", "1")
	checkout.Must(api.CouponRedeem, refunded, vars{"order": "cancelled", "subtotal": api.USD("50")})
	checkout.Must(api.CouponRefund, vars{"claim": refunded["claim"], "order": "cancelled"})
	checkout.Must(api.CouponRefund, vars{"claim": claim("early", "1")["claim"], "order": "cancelled"})

	gated := recordedCoupon(release, gatedCouponCreate(single.ID))
	recordedClaim(release, "bob", vars{"id": gated})
	recordedClaim(release, "host", vars{"id": gated, "key": "k", "guest": api.NamedGuest(release, "used").Token})

	paused := recordedCoupon(release, api.CouponInput(vars{"name": "paused", "endsAt": api.FarFuture}))
	release.Admin().Must(api.CouponUpdate, vars{"id": paused, "input": vars{"paused": true}})
}
