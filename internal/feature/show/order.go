package show

import (
	"context"
	"slices"
	"strconv"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/feature/poll"
)

const maxPolls = 100

// checkOrder checks all of a running order that needs no store.
func checkOrder(check *input.Check, pollIDs []string) {
	if len(pollIDs) > maxPolls {
		check.Fail("input.pollIds", "has %d; a show may have up to %d polls", len(pollIDs), maxPolls)
		return
	}
	for i, id := range pollIDs {
		if slices.Contains(pollIDs[:i], id) {
			check.Fail("input.pollIds."+strconv.Itoa(i), "is in the running order already")
		}
	}
}

// checkFound refuses a running order that has a poll which was not found.
func checkFound(pollIDs []string, found map[string]*poll.Poll) error {
	for i, id := range pollIDs {
		if found[id] == nil {
			return fault.Refuse(fault.NotFound, "there is no poll %.40q", id).At("input", "pollIds", strconv.Itoa(i))
		}
	}
	return nil
}

// removedPolls returns the ids that a show's running order still has, although no reader is given them.
func (s *Service) removedPolls(ctx context.Context, id string) ([]string, error) {
	show, err := s.Get(ctx, id)
	if show == nil || err != nil {
		return nil, err
	}
	found, err := s.pollsByID(ctx, show.PollIDs)
	return slices.DeleteFunc(show.PollIDs, func(id string) bool { return found[id] != nil }), err
}

// checkUnchanged refuses an edit that was made from another running order than the stored one. A repeat finds the order that it asks for.
func (in UpdateInput) checkUnchanged(stored, removed []string) error {
	shown := func(ids []string) []string {
		return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return slices.Contains(removed, id) })
	}
	isStored := func(ids []string) bool { return ids != nil && slices.Equal(shown(ids), shown(stored)) }
	if in.IfPollIDs == nil || isStored(in.IfPollIDs) || isStored(in.PollIDs) {
		return nil
	}
	return fault.Refuse(fault.Conflict, "the running order has changed since it was read; read it again").At("input", "ifPollIds")
}

// presentsItsOwn reports whether the current poll, if there is one, is in the running order.
func (r *Row) presentsItsOwn() bool {
	return r.CurrentPollID == nil || slices.Contains(r.PollIDs, *r.CurrentPollID)
}

// setOrder replaces the running order. A poll that has left it is off the stage, and must be presented anew if it comes back.
func (r *Row) setOrder(pollIDs []string) {
	r.PollIDs = pollIDs
	r.PresentedPollIDs = slices.DeleteFunc(r.PresentedPollIDs, func(id string) bool { return !slices.Contains(pollIDs, id) })
	if !r.presentsItsOwn() {
		r.CurrentPollID = nil
	}
}
