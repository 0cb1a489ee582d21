package transport

import (
	"context"
	"io"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/share"
	"github.com/ovation/ovation/internal/identity"
)

const (
	// largeBytes is where a request or a reply begins to count against the server's memory.
	largeBytes = 16 << 10
	// An operation past both of these asks for the same list many times, as no page does.
	pageCost, pageAliases = 5000, 2
)

var errCutShort = fault.New(fault.BadUserInput, "the request's body did not arrive whole within %s", requestTimeout)

// admission is the places that a request holds: one for its body if that is large, and one for its operation.
type admission struct{ upload, work *share.Work }

func (a *admission) release() {
	a.work.Done()
	a.upload.Done()
	*a = admission{}
}

// readBody reads a request or a message of a length that is negative if unknown. A large one first waits for room,
// unless it is an admin's: others can fill that room by sending slowly.
func (s *Server) readBody(ctx context.Context, who client, held *admission, body io.Reader, length int64) ([]byte, error) {
	start, err := io.ReadAll(io.LimitReader(body, largeBytes+1))
	if err != nil {
		return nil, errCutShort
	}
	if len(start) <= largeBytes {
		return start, nil
	}
	if length < 0 {
		length = maxRequestBytes
	}
	if !who.trusted() {
		held.upload, err = s.Scheduler.Begin(ctx, share.Uploads, int(length))
	} else if !who.caller.Has(identity.Admin) {
		held.upload, err = s.Scheduler.Begin(ctx, share.StaffUploads, int(length))
	}
	if err != nil {
		return nil, err
	}
	rest, err := io.ReadAll(io.LimitReader(body, maxRequestBytes-largeBytes))
	if err != nil {
		return nil, errCutShort
	}
	if len(start)+len(rest) > maxRequestBytes {
		return nil, errTooLarge
	}
	return append(start, rest...), nil
}

func (o operation) light() bool { return o.cost.Worst <= share.MaxLightWeight }

// cheap is light, and no more than a page would ask for.
func (o operation) cheap() bool {
	return o.light() && o.cost.Estimate < costPerToken && (o.cost.Worst <= pageCost || o.document.Aliases <= pageAliases)
}

// lane returns where an operation waits. Its weight is 1 in the lanes that count operations, whatever they cost.
func (o operation) lane(who client) (lane share.Lane, weight int) {
	kind, admin := o.cost.Lane, who.caller.Has(identity.Admin)
	switch {
	case o.cheap() && (kind == share.Votes || kind == share.SignIns), admin && kind >= share.Changes:
		return kind, 1
	case o.cheap() && kind == share.Shop && !who.trusted():
		return share.Votes, 1
	case !who.trusted(), kind == share.Light && (admin || !who.exempt() || !o.light()):
		return o.readingLane(who.trusted()), o.cost.Worst
	case who.exempt():
		return share.Shop, o.cost.Worst
	default:
		return share.Staff, o.cost.Worst
	}
}

func (o operation) readingLane(staff bool) share.Lane {
	switch {
	case staff && o.light():
		return share.Staff
	case staff:
		return share.Reports
	case o.cheap():
		return share.Light
	default:
		return share.Costly
	}
}
