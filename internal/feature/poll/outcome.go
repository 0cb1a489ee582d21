package poll

// Verdict is a value of the schema's Verdict.
type Verdict string

// Outcome is what a closed poll has decided.
type Outcome struct {
	Verdict Verdict
	Tied    []*Result
}
