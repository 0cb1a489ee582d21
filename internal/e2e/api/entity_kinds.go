package api

import (
	"fmt"
	"strings"
	"time"

	"github.com/ovation/ovation/internal/e2e/kit"
)

// EntityKind is what the tests of large crowds must know about polls, articles or coupons. They put entities
// straight into SQL, which is many times quicker than the API and leaves them cold.
type EntityKind struct {
	Name string
	// Command is the mutation that casts a ballot, a vote or a claim, with the variables $id and perhaps $key.
	Command string
	// Record is the path to the id of the command's record, and empty if the command takes no key.
	Record string
	// Spent refuses a participant's second command, and Closed a newcomer's after the deadline.
	Spent, Closed string
	// ID returns the id of the entity with a number.
	ID func(number int) string
	// Insert makes an entity for each row of n(i, id), with the deadline @deadline.
	Insert []string
	// Enrol gives the entity @id the participant "participant<i>" for each row of n(i), which has @participants rows.
	// A record has the id -i, which no server gives out, and the key "first" if its command takes one.
	Enrol []string
	// Records has the columns entity and participant, with a row for each record that a command or Enrol made.
	Records string
}

const seededOption = "optionoptionoptionaa"

var (
	EntityKinds = []EntityKind{PollKind, articleKind, CouponKind}
	PollKind    = EntityKind{
		Name: "polls", Record: "pollVote.ballot.id", Spent: "ALREADY_VOTED", Closed: "VOTING_CLOSED", ID: letteredID,
		Command: `mutation($id: ID!, $key: String) {
			pollVote(id: $id, optionIds: ["` + seededOption + `"], idempotencyKey: $key) { ballot { id } userErrors { code } } }`,
		Insert: []string{`INSERT INTO polls (id, number, created_by, input_digest, question, options, opens_at, closes_at, max_choices,
				ballots_per_voter, allow_guests, listed, results_visibility, option_votes, ballot_count, voter_count)
			SELECT id, i, 'admin', '', 'Which?', '[{"id":"` + seededOption + `","label":"A"},{"id":"optionoptionoptionbb","label":"B"}]',
				0, @deadline, 1, 1, false, false, 'ALWAYS', '[0,0]', 0, 0 FROM n`},
		Enrol: []string{
			`INSERT INTO votes (target_id, id, voter_id, guest, slot, option_ids, idempotency_key, cast_at, status)
				SELECT '@id', -i, 'participant' || i, false, 0, '` + seededOption + `', 'first', 0, 'COUNTED' FROM n`,
			`UPDATE polls SET option_votes = '[@participants,0]', ballot_count = @participants, voter_count = @participants WHERE id = '@id'`,
		},
		Records: `SELECT target_id AS entity, voter_id AS participant FROM votes`,
	}
	articleKind = EntityKind{
		Name: "articles", Spent: "ALREADY_VOTED", Closed: "VOTING_CLOSED", ID: func(number int) string { return fmt.Sprint(number) },
		Command: `mutation($id: ID!) { articleVote(id: $id) { userErrors { code } } }`,
		Insert: []string{
			`INSERT INTO articles (id, title, link, link_digest, poster, group_names, posted_at, voting_ends_at, votes)
				SELECT i, 'A title', 'https://example.com/' || id, 'digest' || id, 'poster', '[]', 0, @deadline, 1 FROM n`,
			`INSERT INTO votes (target_id, id, voter_id, guest, slot, option_ids, idempotency_key, cast_at, status)
				SELECT id, 0, 'poster', false, 0, '', '', 0, 'COUNTED' FROM n`,
		},
		Enrol: []string{
			`INSERT INTO votes (target_id, id, voter_id, guest, slot, option_ids, idempotency_key, cast_at, status)
				SELECT '@id', -i, 'participant' || i, false, 0, '', '', 0, 'COUNTED' FROM n`,
			`UPDATE articles SET votes = votes + @participants WHERE id = @id`,
		},
		Records: `SELECT target_id AS entity, voter_id AS participant FROM votes WHERE voter_id <> 'poster'`,
	}
	CouponKind = EntityKind{
		Name: "coupons", Record: "couponClaim.claim.id", Spent: "ALREADY_CLAIMED", Closed: "EXPIRED", ID: letteredID,
		Command: `mutation($id: ID!, $key: String) { couponClaim(id: $id, idempotencyKey: $key) { claim { id } userErrors { code } } }`,
		Insert: []string{`INSERT INTO coupons (id, number, created_by, input_digest, code, name, currency, decimals, amount_off_minor,
				starts_at, ends_at, paused, listed, claims_per_user, allow_self_redeem, total_count, claimed_count, used_count)
			SELECT id, i, 'admin', '', 'CODE' || i, 'Ten off', 'USD', 2, 1000, 0, @deadline, false, false, 1, false, 1000000, 0, 0 FROM n`},
		Enrol: []string{
			`INSERT INTO claims (id, coupon_id, user_id, slot, idempotency_key, claimed_at) SELECT -i, '@id', 'participant' || i, 0, 'first', 0 FROM n`,
			`UPDATE coupons SET claimed_count = @participants WHERE id = '@id'`,
		},
		Records: `SELECT coupon_id AS entity, user_id AS participant FROM claims`,
	}
)

// letteredID spells a number in letters, since the random ids of polls and coupons have no 0, 1, 8 or 9.
func letteredID(number int) string {
	return strings.Map(func(digit rune) rune { return 'a' + digit - '0' }, fmt.Sprintf("%020d", number))
}

// Seed makes the entities with the numbers from first to last. Call it before a server starts.
func (k EntityKind) Seed(site *kit.Site, first, last int, deadline time.Time) {
	var rows []string
	for number := first; number <= last; number++ {
		rows = append(rows, fmt.Sprintf("(%d, '%s')", number, k.ID(number)))
	}
	for _, statement := range k.Insert {
		site.Exec("WITH n(i, id) AS (VALUES " + strings.Join(rows, ", ") + ") " +
			strings.ReplaceAll(statement, "@deadline", fmt.Sprint(deadline.UnixMilli())))
	}
}

// SeedParticipants gives one entity the participants from SeededParticipant(1) on. Call it before a server starts.
func (k EntityKind) SeedParticipants(site *kit.Site, number, participants int) {
	filled := strings.NewReplacer("@id", k.ID(number), "@participants", fmt.Sprint(participants))
	for _, statement := range k.Enrol {
		site.Exec(filled.Replace("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < @participants) " + statement))
	}
}

func SeededParticipant(number int) string { return fmt.Sprint("participant", number) }

// On returns the variables of a command with no key.
func (k EntityKind) On(number int) vars { return vars{"id": k.ID(number)} }

// Stored returns each record that SQL has, as its entity's id and its participant.
func (k EntityKind) Stored(site *kit.Site) (records []string) {
	site.Scan(&records, "SELECT entity || ' ' || participant FROM ("+k.Records+") AS records")
	return records
}
