//go:build unix && !race

package failure

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/feature/board"
)

// firstSeededID lies above any id that a journal's position gives in a trial.
const firstSeededID = 1_000_000_000_000

type columns = map[string]any

// seed writes the targets straight into SQL. It must come before the servers start, since they load
// the rankings once and would not learn of an article that came another way.
func (c *crowd) seed(site *kit.Site) {
	opened, tables := time.Now().Add(-time.Hour).UnixMilli(), map[string][]columns{"boards": {boardRow}}
	id := firstSeededID
	for _, t := range c.targets {
		table := string(t.kind) + "s"
		tables[table] = append(tables[table], t.row(opened))
		if t.onBoard {
			// A server makes the missing words only of main's articles.
			tables["article_words"] = append(tables["article_words"], columns{"article_id": t.id, "words": fmt.Sprint(boardRange, "_seeded")})
		}
		for _, q := range t.earlier {
			id++
			table, row := q.row(id, opened)
			tables[table] = append(tables[table], row)
		}
	}
	for table, rows := range tables {
		var names []string
		for name := range rows[0] {
			names = append(names, name)
		}
		encoded, err := json.Marshal(rows)
		require.NoError(c.t, err)
		site.Exec(fmt.Sprintf("INSERT INTO %[1]s (%[2]s) SELECT %[2]s FROM json_populate_recordset(NULL::%[1]s, ?::json)", table, strings.Join(names, ", ")), string(encoded))
	}
}

// row has the counts of the target's earlier records, as `ovation verify` demands.
func (t *target) row(opened int64) columns {
	switch t.kind {
	case article:
		return columns{
			"id": t.id, "board_id": map[bool]string{false: board.Main, true: boardID}[t.onBoard],
			"title": "Seeded", "link": "https://example.com/" + t.id, "link_digest": t.id, "poster": "seeder", "group_names": "[]",
			"posted_at": opened, "voting_ends_at": t.closes.UnixMilli(), "votes": len(t.earlier),
		}
	case poll:
		voters, chosen := map[int]bool{}, make([]int, len(crowdOptions))
		for _, q := range t.earlier {
			voters[q.voter] = true
			chosen[slices.Index(crowdOptions, q.option())]++
		}
		return columns{
			"id": t.id, "number": t.number, "created_by": "seeder", "input_digest": "", "question": "Seeded?",
			"options":  fmt.Sprintf(`[{"id":%q,"label":"A"},{"id":%q,"label":"B"}]`, crowdOptions[0], crowdOptions[1]),
			"opens_at": opened, "closes_at": t.closes.UnixMilli(), "max_choices": 1, "ballots_per_voter": t.limit,
			"allow_guests": false, "listed": false, "results_visibility": "ALWAYS",
			"option_votes": fmt.Sprintf("[%d,%d]", chosen[0], chosen[1]), "ballot_count": len(t.earlier), "voter_count": len(voters),
		}
	default:
		return columns{
			"id": t.id, "number": t.number, "created_by": "seeder", "input_digest": "", "code": strings.ToUpper(t.id), "name": "Seeded",
			"currency": "USD", "decimals": 2, "amount_off_minor": 1000, "starts_at": opened, "ends_at": t.closes.UnixMilli(),
			"paused": false, "listed": false, "claims_per_user": t.limit, "allow_self_redeem": false,
			"total_count": t.stock, "claimed_count": len(t.earlier), "used_count": 0,
		}
	}
}

// row is an earlier record. A voter's earlier keys count from 0 and its slots from 1; with no key, the slot is 0.
func (q command) row(id int, at int64) (table string, row columns) {
	slot := 0
	if key, err := strconv.Atoi(q.key); err == nil {
		slot = key + 1
	}
	if q.on.kind == coupon {
		return "claims", columns{"id": id, "coupon_id": q.on.id, "user_id": q.voterID(), "slot": slot, "idempotency_key": q.key, "claimed_at": at}
	}
	return "votes", columns{
		"id": id, "target_id": q.on.id, "voter_id": q.voterID(), "guest": q.byGuest(), "slot": slot, "idempotency_key": q.key,
		"option_ids": map[entity]string{poll: q.option()}[q.on.kind], "cast_at": at, "status": "COUNTED",
	}
}
