package main

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// Rows are seeded straight into SQL, which is many times quicker than the API. The server must be
// stopped meanwhile, and starts Redis afresh when it finds the checkpoint moved.

// seedSpan keeps every seeded article open for voting.
const seedSpan = 24 * time.Hour

var seededUntil = time.Now().Truncate(time.Second)

func seededAt(size, number int) time.Time {
	return seededUntil.Add(-seedSpan + seedSpan/time.Duration(size)*time.Duration(number))
}

// counting gives a statement the table n, whose column i counts from 1 to size.
func counting(size int) string {
	return fmt.Sprintf("WITH RECURSIVE n(i) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT i + 1 FROM n WHERE i < %d) ", size)
}

// seededMillis is seededAt in SQL.
func seededMillis(size int) string {
	return fmt.Sprintf("%d + i * %d / %d", seededAt(size, 0).UnixMilli(), seedSpan.Milliseconds(), size)
}

// seedArticles makes articles in 10 groups by 1,000 posters. Most tie at one vote, as they do in life.
func (s *server) seedArticles(ctx context.Context, size int) error {
	return s.seed(ctx,
		counting(size)+fmt.Sprintf(`INSERT INTO articles (id, title, link, link_digest, poster, group_names, posted_at, voting_ends_at, votes)
			SELECT i, 'An article with a title of the usual length, number ' || i, 'https://example.com/' || i, 'digest' || i, 'poster' || (i %% 1000),
				'["group' || (i %% 10) || '"]', %[1]s, %[1]s + 604800000, CASE WHEN i %% 7 = 0 THEN 1 + i %% 300 ELSE 1 END FROM n`, seededMillis(size)),
		"INSERT INTO article_groups (name, article_id) SELECT 'group' || (id % 10), id FROM articles")
}

// seedBallots fills an empty poll. Every tenth ballot is from 203.0.113.0/24, and the rest from 4,096 other networks.
func (s *server) seedBallots(ctx context.Context, target poll, size int) error {
	const ipv4 = "CASE WHEN i % 10 = 0 THEN 3405803776 + i % 250 ELSE 167772160 + i * 7919 % 1048576 END"
	voter, address := "gen_random_uuid()", "decode('00000000000000000000ffff' || lpad(to_hex("+ipv4+"), 8, '0'), 'hex')"
	if s.embedded {
		voter, address = "lower(hex(randomblob(18)))", "unhex(printf('00000000000000000000ffff%08x', "+ipv4+"))"
	}
	idLength := len(target.options[0])
	option := fmt.Sprintf("substr('%s', CAST(1 + %d * (i %% %d) AS INTEGER), %[2]d)", strings.Join(target.options, ""), idLength, pollOptions)
	counts := strings.Repeat(fmt.Sprint(",", size/pollOptions), pollOptions)[1:]
	return s.seed(ctx,
		counting(size)+fmt.Sprintf(`INSERT INTO votes (target_id, id, voter_id, guest, slot, option_ids, idempotency_key, address, cast_at, status)
			SELECT '%s', i, %s, false, 0, %s, '', %s, %s, 'COUNTED' FROM n`, target.id, voter, option, address, seededMillis(size)),
		fmt.Sprintf("UPDATE polls SET option_votes = '[%s]', ballot_count = %d, voter_count = %[2]d WHERE id = '%s'", counts, size, target.id),
		// Later ballots get their ids from the position, and must not meet these.
		fmt.Sprintf("UPDATE checkpoints SET position = position + %d, entry_id = 'seeded' WHERE partition_name = 'poll'", size))
}

// seedLists fills the other lists: ended polls and coupons, the audit log, and one coupon's claims, each of them redeemed.
func (s *server) seedLists(ctx context.Context, couponID string, size int) error {
	return s.seed(ctx,
		counting(size)+`INSERT INTO polls (id, number, created_by, input_digest, question, options, opens_at, closes_at, max_choices,
				ballots_per_voter, allow_guests, listed, results_visibility, option_votes, ballot_count, voter_count)
			SELECT 'poll' || i, i, 'admin', '', 'Who wins?', '[{"id":"a","label":"A"},{"id":"b","label":"B"}]', 0, 1, 1, 1, false, true, 'ALWAYS', '[0,0]', 0, 0 FROM n`,
		counting(size)+`INSERT INTO coupons (id, number, created_by, input_digest, code, name, currency, decimals, amount_off_minor, starts_at, ends_at,
				paused, listed, claims_per_user, allow_self_redeem, total_count, claimed_count, used_count)
			SELECT 'coupon' || i, i, 'admin', '', 'CODE' || i, '10 off', 'USD', 2, 1000, 0, 1, false, true, 1, false, 1, 0, 0 FROM n`,
		counting(size)+`INSERT INTO audit_entries (id, at, actor_id, action, target_id, detail)
			SELECT i, i, 'admin', 'pollCreate', 'poll' || i, '{}' FROM n WHERE i > (SELECT MAX(id) FROM audit_entries)`,
		counting(size)+fmt.Sprintf(`INSERT INTO claims (id, coupon_id, user_id, slot, idempotency_key, claimed_at)
			SELECT i, '%s', 'user' || i, 0, '', i FROM n`, couponID),
		`INSERT INTO redemptions (id, claim_id, coupon_id, user_id, order_id, subtotal_minor, discount_minor, redeemed_at)
			SELECT id, id, coupon_id, user_id, 'order' || id, 5000, 1000, claimed_at FROM claims`,
		fmt.Sprintf("UPDATE coupons SET claimed_count = %d, used_count = %[1]d WHERE id = '%s'", size, couponID))
}

func (s *server) seed(ctx context.Context, statements ...string) error {
	if s.embedded {
		statements = append([]string{"PRAGMA cache_size = -500000"}, statements...)
	} else {
		// This is what autovacuum would have done by the time that so many rows had come.
		statements = append(statements, "VACUUM ANALYZE", "CHECKPOINT")
	}
	for _, statement := range statements {
		if _, err := s.db.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}
