package load

import (
	"bytes"
	"fmt"
	"slices"
	"time"
)

// OK is the outcome of a reply with data and no error. Any other outcome is the reply's first code, or all its text.
const OK = "OK"

// Sample is one request. Its times count from the start of the run.
type Sample struct {
	Sent, Answered time.Duration
	Outcome        string
}

// Samples are in the order that they were sent.
type Samples []Sample

func outcomeOf(reply []byte) string {
	if _, rest, found := bytes.Cut(reply, []byte(`"code":"`)); found {
		code, _, _ := bytes.Cut(rest, []byte(`"`))
		return string(code)
	}
	if bytes.HasPrefix(reply, []byte(`{"data":{`)) && !bytes.Contains(reply, []byte(`"errors":`)) {
		return OK
	}
	return string(reply)
}

// With returns the samples that have an outcome.
func (s Samples) With(outcome string) Samples {
	return slices.DeleteFunc(slices.Clone(s), func(sample Sample) bool { return sample.Outcome != outcome })
}

// Outcomes counts the samples by outcome.
func (s Samples) Outcomes() map[string]int {
	counts := map[string]int{}
	for _, sample := range s {
		counts[sample.Outcome]++
	}
	return counts
}

// Expect fails unless every sample has one of the outcomes.
func (s Samples) Expect(outcomes ...string) error {
	if slices.ContainsFunc(s, func(sample Sample) bool { return !slices.Contains(outcomes, sample.Outcome) }) {
		return fmt.Errorf("every reply should be one of %v, and they were %v", outcomes, s.Outcomes())
	}
	return nil
}

// Span is the time from the first request to the last reply.
func (s Samples) Span() time.Duration {
	first, last := s[0].Sent, s[0].Answered
	for _, sample := range s {
		first, last = min(first, sample.Sent), max(last, sample.Answered)
	}
	return last - first
}

// Latency returns the time within which a share of the replies came, such as 0.99.
func (s Samples) Latency(share float64) time.Duration {
	waits := make([]time.Duration, len(s))
	for i, sample := range s {
		waits[i] = sample.Answered - sample.Sent
	}
	return Percentile(waits, share)
}

// PerSecond is the rate of replies.
func (s Samples) PerSecond() float64 { return float64(len(s)) / s.Span().Seconds() }

// Percentile sorts waits, and returns the one that a share of them do not pass.
func Percentile(waits []time.Duration, share float64) time.Duration {
	slices.Sort(waits)
	return waits[int(share*float64(len(waits)-1))]
}
