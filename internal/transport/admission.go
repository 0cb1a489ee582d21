package transport

import (
	"bytes"
	"context"
	"io"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/share"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/transport/document"
)

const (
	// A new document longer than a ballot with its arguments written in is parsed in a lane, since validating
	// it can take many milliseconds.
	shortDocumentBytes = 400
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

func (c client) trusted() bool { return c.caller.IsStaffOrModerator() || c.exempt() }

// readBody reads a request or a message of a length that is negative if unknown. A large one first waits for room,
// unless it is an admin's: others can fill that room by sending slowly.
func (s *Server) readBody(ctx context.Context, who client, held *admission, body io.Reader, length int64, buffer *bytes.Buffer) (err error) {
	if _, err := buffer.ReadFrom(io.LimitReader(body, largeBytes+1)); err != nil {
		return errCutShort
	}
	if buffer.Len() <= largeBytes {
		return nil
	}
	if length < 0 {
		length = maxRequestBytes
	}
	if !who.trusted() {
		held.upload, err = s.scheduler.Begin(ctx, share.Uploads, int(length))
	} else if !who.caller.Has(identity.Admin) {
		held.upload, err = s.scheduler.Begin(ctx, share.StaffUploads, int(length))
	}
	if err != nil {
		return err
	}
	if _, err := buffer.ReadFrom(io.LimitReader(body, maxRequestBytes-largeBytes)); err != nil {
		return errCutShort
	}
	if buffer.Len() > maxRequestBytes {
		return errTooLarge
	}
	return nil
}

// admit prepares a request, and has a query or a mutation wait for its lane. A subscription does that for each value.
func (s *Server) admit(ctx context.Context, who client, held *admission, request *params) (operation, error) {
	op, err := s.prepare(ctx, who, request)
	if err == nil && op.kind() != ast.Subscription {
		lane, weight := op.lane(who)
		held.work, err = s.scheduler.Begin(ctx, lane, weight)
	}
	return op, err
}

// parse is for a document that the server has not seen.
func (s *Server) parse(ctx context.Context, who client, text string) (*document.Document, error) {
	if len(text) > shortDocumentBytes && !who.trusted() {
		work, err := s.scheduler.Begin(ctx, share.Parsing, 1)
		if err != nil {
			return nil, err
		}
		defer work.Done()
		// A crowd sends its first document at once, and only the first in the queue need parse it.
		if doc := s.documents.Cached(text); doc != nil {
			return doc, nil
		}
	}
	return s.documents.Parse(text)
}

func (o operation) light() bool { return o.cost.Worst <= share.MaxLightWeight }

// cheap is light, and no more than a page would ask for.
func (o operation) cheap() bool {
	return o.light() && o.cost.Estimate < costPerToken && (o.cost.Worst <= pageCost || o.document.Aliases <= pageAliases)
}

// lane returns where an operation waits. Its weight is 1 in the lanes that count operations, whatever they cost.
func (o operation) lane(who client) (lane share.Lane, weight int) {
	admin := who.caller.Has(identity.Admin)
	switch {
	case o.cheap() && o.cost.Effect == document.SignsIn:
		return share.SignIns, 1
	case o.cheap() && o.cost.Effect == document.Votes, o.cheap() && o.cost.Effect == document.Orders && !who.trusted():
		return share.Votes, 1
	case !who.trusted():
		return o.readingLane(false), o.cost.Worst
	case admin && o.cost.Effect == document.Erases:
		return share.Erasures, 1
	case admin && o.cost.Effect == document.Voids:
		return share.Voids, 1
	case admin && o.cost.Effect == document.Changes:
		return share.Changes, 1
	case o.cost.Effect == document.Reads && (admin || !who.exempt() || !o.light()):
		return o.readingLane(true), o.cost.Worst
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
