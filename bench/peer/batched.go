package main

import (
	"context"
	"database/sql"
	"strconv"

	"github.com/ovation/ovation/bench/peer/generated"
)

const maxBatch = 2000

// castAll inserts the ballots that are new and in time, and adds them to the counters. It returns a row for each of
// those with its id, and a row for each option of their polls with its count. It locks the counters in one order, or two servers would deadlock.
const castAll = `
WITH inserted AS (
	INSERT INTO votes (target_id, voter_id, option_id, address, created_at)
	SELECT sent.*, now() FROM unnest($1::text[], $2::text[], $3::text[], $4::text[]) AS sent (poll_id, voter_id, option_id, address)
	JOIN options ON options.id = sent.option_id AND options.poll_id = sent.poll_id AND (closes_at IS NULL OR closes_at > now())
	ON CONFLICT DO NOTHING RETURNING id, target_id, voter_id, option_id
), sums AS (
	SELECT option_id, added FROM (SELECT option_id, count(*) AS added FROM inserted GROUP BY 1) AS sums
	JOIN options ON id = option_id ORDER BY id FOR NO KEY UPDATE OF options
), counted AS (
	UPDATE options SET votes = votes + added FROM sums WHERE id = option_id RETURNING id, votes
)
SELECT true, target_id, voter_id, id FROM inserted
UNION ALL
SELECT false, poll_id, id, COALESCE(counted.votes, options.votes) FROM options LEFT JOIN counted USING (id) WHERE poll_id = ANY($1)`

// batched is the best design without Redis's verdicts: all ballots that have queued share one statement and one
// PUBLISH. The statement also returns the counts, so a reply costs no query, and a batch's callers share its poll.
type batched struct {
	*plain
	queue chan *queued
}

type queued struct {
	caller
	pollID, optionID string
	payload          generated.BallotPayload
	done             chan error
}

func newBatched(store *plain) *batched {
	b := &batched{plain: store, queue: make(chan *queued, maxBatch)}
	go b.commitForEver()
	return b
}

func (b *batched) PollVote(ctx context.Context, id string, optionIDs []string) (*generated.BallotPayload, error) {
	ballot := &queued{caller: callerOf(ctx), pollID: id, optionID: optionIDs[0], done: make(chan error, 1)}
	b.queue <- ballot
	return &ballot.payload, <-ballot.done
}

func (b *batched) commitForEver() {
	for first := range b.queue {
		batch := []*queued{first}
		for len(b.queue) > 0 && len(batch) < maxBatch {
			batch = append(batch, <-b.queue)
		}
		err := b.commit(batch)
		for _, ballot := range batch {
			ballot.done <- err
		}
		// The next batch does not wait for the hint.
		go func() { must(b.redis.Publish(context.Background(), "polls", first.pollID).Result()) }()
	}
}

func (b *batched) commit(batch []*queued) error {
	var polls, voters, options, addresses []string
	for _, ballot := range batch {
		polls, voters = append(polls, ballot.pollID), append(voters, ballot.id)
		options, addresses = append(options, ballot.optionID), append(addresses, ballot.address)
	}
	ids, counts, err := readResults(b.pool.Query(castAll, polls, voters, options, addresses))
	for _, ballot := range batch {
		voter := [2]string{ballot.pollID, ballot.id}
		ballot.payload.Poll = counts[ballot.pollID]
		if id, inserted := ids[voter]; inserted {
			ballot.payload.Ballot = &generated.Ballot{ID: strconv.Itoa(id)}
			delete(ids, voter)
		} else {
			ballot.payload.UserErrors = refusal("ALREADY_VOTED")
		}
	}
	return err
}

// readResults returns the new ballots' ids by poll and voter, and the polls. A voter has one ballot, so has none left.
func readResults(rows *sql.Rows, err error) (map[[2]string]int, map[string]*generated.Poll, error) {
	if err != nil {
		return nil, nil, err
	}
	defer rows.Close()
	ids, polls := map[[2]string]int{}, map[string]*generated.Poll{}
	for rows.Next() {
		var (
			isBallot     bool
			pollID, name string
			number       int
		)
		if err := rows.Scan(&isBallot, &pollID, &name, &number); err != nil {
			return nil, nil, err
		}
		if isBallot {
			ids[[2]string{pollID, name}] = number
			continue
		}
		if polls[pollID] == nil {
			polls[pollID] = &generated.Poll{}
		}
		polls[pollID].BallotCount += number
		polls[pollID].Options = append(polls[pollID].Options, &generated.PollOption{ID: name, Votes: number})
	}
	for _, poll := range polls {
		for _, option := range poll.Options {
			option.Percent = 100 * float64(option.Votes) / float64(max(poll.BallotCount, 1))
		}
	}
	return ids, polls, rows.Err()
}
