package share

import "time"

// Lane is a kind of work.
type Lane int

// The lanes. docs/limits.md says which operations go where. An operation with several mutations goes by the last of
// their lanes in this order, and those from Changes on are the admins'.
const (
	Light Lane = iota
	Votes
	SignIns
	Costly
	Parsing
	Uploads

	Staff
	Reports
	StaffUploads
	Shop
	Changes
	Voids
	Erasures

	// Deliveries and Downloads have no places, and are only for Pace.
	Deliveries
	Downloads
)

// maxVotesWaiting lets in a hall that taps at once. Each takes about 30 kB.
const maxVotesWaiting = 4000

// MaxLightWeight is the most that one piece of Light work may weigh.
const MaxLightWeight = 10_000

var lanes = [...]struct {
	// work is what a refusal calls it.
	work   string
	places int64
	// longestWait is zero in the admins' lanes, which refuse nobody.
	longestWait time.Duration
	throttled   bool
}{
	Light: {work: "reads", places: 200, longestWait: 3 * time.Second},
	// Two full batches.
	Votes: {work: "votes", places: 1000, longestWait: time.Second},
	// A sign-in may wait for a CAPTCHA's provider, and must not keep a vote's place meanwhile.
	SignIns: {work: "sign-ins", places: 1000, longestWait: 3 * time.Second},
	Costly:  {work: "costly requests", places: 100, longestWait: 3 * time.Second, throttled: true},
	Parsing: {work: "new documents", places: 4, longestWait: 3 * time.Second, throttled: true},
	// An upload's weight is its bytes.
	Uploads: {work: "large requests", places: 2100, longestWait: 3 * time.Second, throttled: true},

	Staff:        {work: "requests from the staff", places: 200, longestWait: 12 * time.Second},
	Reports:      {work: "reports for the staff", places: 100, longestWait: 7 * time.Second, throttled: true},
	StaffUploads: {work: "large requests", places: 2100, longestWait: 12 * time.Second},
	Shop:         {work: "orders", places: 1000, longestWait: 12 * time.Second},
	Changes:      {places: 64},
	Voids:        {places: 16},
	Erasures:     {places: 8},

	Deliveries: {},
	Downloads:  {},
}
