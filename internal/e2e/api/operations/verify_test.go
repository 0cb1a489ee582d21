package operations

import (
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestVerifyNamesEachDamagedCounterInSQL(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.Populate(site)
		api.AssertVerified(t, site)
		s.Stop()
		if site.Real {
			site.FlushRedis()
		}
		site.Exec("UPDATE polls SET option_votes = '[2,1,7]', ballot_count = 4, voter_count = 1")
		site.Exec("UPDATE articles SET votes = 9")
		site.Exec("UPDATE coupons SET claimed_count = 3, used_count = 0")
		site.Exec(`INSERT INTO votes (target_id, id, voter_id, guest, slot, option_ids, idempotency_key, cast_at, status)
			VALUES ('77', 1, 'bob', false, 0, '', '', 1, 'COUNTED')`)
		site.Exec("INSERT INTO claims (id, coupon_id, user_id, slot, idempotency_key, claimed_at) VALUES (999993, 'gone', 'bob', 0, '', 1)")
		api.AssertDifferences(t, site,
			"article 1: votes: the counter in SQL is 9, the records give 2",
			"poll "+s.Poll.ID+": ballots: the counter in SQL is 4, the records give 3",
			"poll "+s.Poll.ID+": voters: the counter in SQL is 1, the records give 2",
			"poll "+s.Poll.ID+": option "+s.Poll.Options[2]+` "C": the counter in SQL is 7, the records give 0`,
			"coupon "+s.Coupon+": claimed: the counter in SQL is 3, the records give 2",
			"coupon "+s.Coupon+": used: the counter in SQL is 0, the records give 1",
			"article or poll 77: SQL has its votes, but no row for it",
			"coupon gone: SQL has its claims, but no row for it")
		if site.Real {
			assert.Zero(t, site.Redis().DBSize(t.Context()).Val(), "verify resets nothing")
		}
	})
}

func TestVerifyNamesDamagedHeadsParticipantsAndRankings(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	s, client, ctx := api.Populate(site), site.Redis(), t.Context()
	site.AwaitRankings()
	keyOf := func(name string) string {
		keys := client.Keys(ctx, "*:"+name).Val()
		require.Len(t, keys, 1)
		return keys[0]
	}
	replace := func(key, field, old, damaged string) {
		client.HSet(ctx, key, field, strings.Replace(client.HGet(ctx, key, field).Val(), old, damaged, 1))
	}
	replace(keyOf("head:"+s.Poll.ID), "counts", `"ballots":3`, `"ballots":5`)
	replace(keyOf("head:"+s.Coupon), "terms", `"total":100`, `"total":101`)
	replace(keyOf("head:1"), "row", "A title", "Another")
	replace(keyOf("head:1"), "settled", "0", "1")
	client.HDel(ctx, keyOf("members:"+s.Coupon), "ucarol")
	client.HSet(ctx, keyOf("members:1"), "umallory", "1 1 ", "ubob", "1 0 ")
	// Where the participants are not complete, one that is absent is no difference.
	client.HSet(ctx, keyOf("members:"+s.Poll.ID), "complete", "0")
	client.HDel(ctx, keyOf("members:"+s.Poll.ID), "ucarol")
	client.ZRem(ctx, keyOf("ranking:HOT"), "0000000000000000001")
	client.ZAdd(ctx, keyOf("ranking:TOP"), redis.Z{Member: "0000000000000000001", Score: 5}, redis.Z{Member: "0000000000000000077", Score: 1})
	api.AssertDifferences(t, site,
		"poll "+s.Poll.ID+": head in Redis: counts: ballots: it is 5, SQL gives 3",
		"coupon "+s.Coupon+": head in Redis: terms: total: it is 101, SQL gives 100",
		`article 1: head in Redis: row: Title: it is "Another", SQL gives "A title"`,
		"article 1: head in Redis: settled: it is true, SQL gives false",
		"coupon "+s.Coupon+`: participant "carol" in Redis: it is 0 spent, 0 counted, keys [], SQL gives 1 spent, 1 counted, keys []`,
		`article 1: participant "mallory" in Redis: it is 1 spent, 1 counted, keys [], SQL gives 0 spent, 0 counted, keys []`,
		`article 1: participant "bob" in Redis: it is 1 spent, 0 counted, keys [], SQL gives 1 spent, 1 counted, keys []`,
		"article 1: ranking HOT in Redis: it is absent, SQL gives "+s.As("bob").Must(api.ArticleQuery, vars{"id": "1"}).Text("article.hotScore"),
		"article 1: ranking TOP in Redis: it is 5, SQL gives 2",
		"article 77: ranking TOP in Redis: it is 1, SQL gives absent")
}

func TestVerifySaysThatRedisIsOutOfReach(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	api.Populate(site).Stop()
	site.RedisServer.Kill()
	result := site.Run("verify")
	assert.Zero(t, result.Status)
	assert.Contains(t, result.Stderr, "note: Redis was not compared")
}

func TestCommandsBesideAServerNeverMigrate(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		site.Unmigrated()
		api.AssertStoppedWith(t, site.Run("verify"), "OVATION_DATA_DIR")
		if site.Real {
			assert.Zero(t, site.Count("information_schema.tables WHERE table_schema = 'public'"))
		} else {
			assert.NoDirExists(t, site.Settings.DataDir)
		}
	})
}
