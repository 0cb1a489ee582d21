package demo

import (
	"context"
	"time"
)

const (
	// Each poll but the last is open for votingTime, and its result then stays up for resultTime.
	votingTime, resultTime = 45 * time.Second, 10 * time.Second
	// Before the last poll the top questions are shown, and then one of them alone.
	questionTime = 15 * time.Second
	showLength   = 10 * time.Minute

	presentPoll = `mutation($show: ID!, $poll: ID!) {
		showPresent(id: $show, pollId: $poll) { userErrors { code } } pollOpen(id: $poll) { userErrors { code } } }`
	presentQuestion = `mutation($show: ID!, $question: ID) { showPresent(id: $show, articleId: $question) { userErrors { code } } }`
	endShow         = `mutation($show: ID!) { showEnd(id: $show) { userErrors { code } } }`
	closePoll       = `mutation($poll: ID!) { pollClose(id: $poll) { userErrors { code } } }`
	readShow        = `query($code: String!) { show(code: $code) { current { id status options { id } } } }`
)

// cue is something that the producer does so long after the start.
type cue struct {
	at       time.Duration
	document string
	values   variables
}

func (s *Show) planCues() {
	var at time.Duration
	then := func(lasting time.Duration, document string, values variables) {
		s.cues, at = append(s.cues, cue{at, document, values}), at+lasting
	}
	last := len(s.pollIDs) - 1
	for _, poll := range s.pollIDs[:last] {
		then(votingTime, presentPoll, variables{"show": s.id, "poll": poll})
		then(resultTime, closePoll, variables{"poll": poll})
	}
	then(questionTime, presentQuestion, variables{"show": s.id})
	then(questionTime, presentQuestion, variables{"show": s.id, "question": s.askedIDs[len(s.askedIDs)-1]})
	then(showLength-at, presentPoll, variables{"show": s.id, "poll": s.pollIDs[last]})
	then(0, endShow, variables{"show": s.id})
}

// advance looks at the show, and gives the next cue if it is due. Once someone has run the show from the console,
// it leaves the rest to them.
func (s *Show) advance(ctx context.Context, elapsed time.Duration) error {
	before := s.current.Raw
	if err := s.look(ctx); err != nil {
		return err
	}
	if before != "" && s.current.Raw != before {
		s.cues = nil
	}
	if len(s.cues) == 0 || elapsed < s.cues[0].at {
		return nil
	}
	if _, err := s.client.call(ctx, producer, s.cues[0].document, s.cues[0].values); err != nil {
		return err
	}
	s.cues = s.cues[1:]
	return s.look(ctx)
}

func (s *Show) look(ctx context.Context) error {
	show, err := s.client.call(ctx, producer, readShow, variables{"code": s.Code})
	s.current = show.Get("current")
	return err
}
