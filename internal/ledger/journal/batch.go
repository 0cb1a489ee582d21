package journal

import (
	"context"
	"errors"
	"net/netip"

	"github.com/go-json-experiment/json"
)

// MaxBatchCommands keeps one script call to a few milliseconds, and an index within a record id.
const MaxBatchCommands = 500

var (
	// ErrFull says that the journal is over its cap, and the batch was not decided.
	ErrFull = errors.New("the journal is over its cap: SQL is not keeping up, or trims fail")

	errRepeated = errors.New("the batch reached Redis twice, and the reply to the first time is lost")
)

// Command is one vote, unvote, ballot or claim on its way to Lua. Its text must be UTF-8 with no NUL.
type Command struct {
	Entity string `json:"entity"`
	Voter  Voter  `json:"voter"`
	// Other is a second participant that the rules need, if any.
	Other *Voter `json:"other,omitzero"`
	// Key is the idempotency key, or empty.
	Key     string     `json:"key,omitzero"`
	Address netip.Addr `json:"address,omitzero"`
}

// Sent is a command as Lua reads it. Detail is whatever else the feature's rules need.
type Sent struct {
	Command
	Digest string `json:"digest,omitzero"`
	Detail any    `json:"detail"`
}

// Loaded is a participant that Lua lacked, as SQL has it, and the token that came with the decline.
type Loaded struct {
	Entity      string      `json:"entity"`
	Token       string      `json:"token"`
	Name        Voter       `json:"name"`
	Participant Participant `json:"participant"`
}

// Decline says why Lua could not judge a command. Nothing has changed, and the command can be sent again.
type Decline string

// The reasons for a decline.
const (
	// Cold is for an entity that needs a load: it has no head, or needs settling.
	Cold Decline = "cold"
	// Held is for an entity that will have a head in a moment.
	Held Decline = "held"
	// LacksParticipants is for a voter of whom Redis knows nothing, where the participants are not complete.
	LacksParticipants Decline = "participants"
)

// Verdict is what Lua said of a command. One with neither a refusal nor a decline accepts it.
type Verdict struct {
	// Refusal is a name from the feature's rules.
	Refusal string `json:"refusal"`
	// Spent is how much of their allowance the voter has used, with this command if it is accepted.
	Spent   int     `json:"spent"`
	Decline Decline `json:"decline"`
	// Lacks and the participants' Token come with LacksParticipants. Held comes with the hold's Token.
	Lacks []Voter `json:"lacks"`
	Token string  `json:"token"`
}

// Decision is Lua's answer to a batch. It binds only once its entry is in SQL.
type Decision struct {
	Entry    Link
	Verdicts []Verdict
	// Reading has the heads that the batch touched, as it left them.
	Reading
}

// Decide sends one batch. Calls must not overlap, since batch numbers have to arrive in order.
func (j *Journal) Decide(ctx context.Context, generation string, commands []*Sent, loaded []Loaded) (*Decision, error) {
	j.batchNumber++
	list, err := json.Marshal(commands)
	if err != nil {
		return nil, err
	}
	reply, err := j.Run(ctx, j.batch, generation, Args{"sender": j.sender, "batch": j.batchNumber, "loaded": loaded}, list)
	switch {
	case err != nil:
		return nil, err
	case reply.Text("refused") == "full":
		return nil, ErrFull
	case reply.Text("refused") == "repeated":
		return nil, errRepeated
	}
	decision := &Decision{Entry: linkOf(reply), Reading: ReadingOf(reply), Verdicts: make([]Verdict, 0, len(commands))}
	return decision, json.Unmarshal([]byte(reply.Text("verdicts")), &decision.Verdicts)
}
