package demo

import (
	"context"
	"time"

	"github.com/tidwall/gjson"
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

// production is the simulated producer's way through the running order.
type production struct {
	*Show
	cues []cue
	// current is the show's current poll as it was last seen.
	current gjson.Result
}

func (s *Show) produce() *production {
	p := &production{Show: s}
	var at time.Duration
	then := func(lasting time.Duration, document string, values variables) {
		p.cues, at = append(p.cues, cue{at, document, values}), at+lasting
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
	return p
}

// advance looks at the show, and gives the next cue if it is due. Once someone has run the show from the console,
// it leaves the rest to them.
func (p *production) advance(ctx context.Context, elapsed time.Duration) error {
	before := p.current.Raw
	if err := p.look(ctx); err != nil {
		return err
	}
	if before != "" && p.current.Raw != before {
		p.cues = nil
	}
	if len(p.cues) == 0 || elapsed < p.cues[0].at {
		return nil
	}
	if _, err := p.client.call(ctx, producer, p.cues[0].document, p.cues[0].values); err != nil {
		return err
	}
	p.cues = p.cues[1:]
	return p.look(ctx)
}

func (p *production) look(ctx context.Context) error {
	show, err := p.client.call(ctx, producer, readShow, variables{"code": p.Code})
	p.current = show.Get("current")
	return err
}
