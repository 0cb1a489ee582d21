package article

import (
	"context"
	"reflect"
	"slices"

	"github.com/99designs/gqlgen/graphql"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ledger"
)

var errLocked = fault.Refuse(fault.Locked, "a moderator or an admin has edited this article, so you can no longer change it").At("id")

// UpdateInput is the schema's ArticleUpdateInput.
type UpdateInput struct {
	Title  *string                    `json:"title,omitzero"`
	Body   graphql.Omittable[*string] `json:"body,omitzero"`
	Groups []string                   `json:"groups,omitzero"`
}

// Update changes an article's title, body or groups. An edit by anyone but the poster locks the article.
func (s *Service) Update(ctx context.Context, actor *identity.Caller, id string, in UpdateInput) (*Article, error) {
	var check input.Check
	if in.Title != nil {
		in.Title = new(check.Text("input.title", *in.Title, maxTitle))
	}
	if in.Body.IsSet() {
		in.Body = graphql.OmittableOf(optionalText(&check, "input.body", in.Body.Value(), maxBody))
	}
	if in.Groups != nil {
		in.Groups = cleanGroups(&check, "input.groups", in.Groups)
	}
	if err := check.Err(); err != nil {
		return nil, err
	}
	if err := s.boards.Refresh(ctx); err != nil {
		return nil, err
	}
	on, err := s.boardOf(ctx, id)
	if err != nil {
		return nil, err
	}
	return s.edit(ctx, auditAction(actor, "articleUpdate", id, in), (*Row).refuseUpdate, func(hold *ledger.Hold[Row]) error {
		row, before := hold.Entity, *hold.Entity
		if !row.isBy(actor) {
			row.LockedBy = new(capacityOf(actor))
		} else if !actor.Has(identity.Admin) {
			// It is no longer the article that an admin let back in, so a moderator may remove it.
			row.RestoredBy = nil
		}
		input.Set(&row.Title, in.Title)
		if in.Body.IsSet() {
			row.Body = in.Body.Value()
		}
		if in.Groups != nil {
			row.Groups = in.Groups
		}
		if row.EditedAt = &hold.At; !row.readsLike(&before) && needsReview(on, actor) {
			row.Status = Pending
		}
		if err := hold.Tx.Model(row).Select("title", "body", "group_names", "status", "edited_at", "locked_by", "restored_by").Updates(row).Error; err != nil {
			return err
		}
		return refile(hold.Tx, row)
	})
}

// readsLike reports whether two copies of an article have the same wording.
func (r *Row) readsLike(other *Row) bool {
	return r.Title == other.Title && r.Link == other.Link && reflect.DeepEqual(r.Body, other.Body) && slices.Equal(r.Groups, other.Groups)
}

// SetStatus opens an article, sends it back to review, or marks it as done. The actor is a moderator or an admin.
func (s *Service) SetStatus(ctx context.Context, actor *identity.Caller, id string, status Status) (*Article, error) {
	refuse := func(row *Row, actor *identity.Caller) error {
		// Sending it to review hides it, as a removal does. It also hands it to the moderators, so they may open it whoever sent it.
		if status == Pending {
			return row.refuseRemoval(actor)
		}
		return nil
	}
	return s.edit(ctx, auditAction(actor, "articleSetStatus", id, map[string]Status{"status": status}), refuse, func(hold *ledger.Hold[Row]) error {
		return hold.Tx.Model(hold.Entity).Update("status", status).Error
	})
}

func (r *Row) refuseUpdate(actor *identity.Caller) error {
	if r.Locked() && r.isBy(actor) && !mayUndo(actor, r.LockedBy) {
		return errLocked
	}
	return r.refuseUnlock(actor)
}

// Unlock lets the poster edit an article again. The actor is a moderator or an admin.
func (s *Service) Unlock(ctx context.Context, actor *identity.Caller, id string) (*Article, error) {
	return s.edit(ctx, auditAction(actor, "articleUnlock", id, nil), (*Row).refuseUnlock, func(hold *ledger.Hold[Row]) error {
		return hold.Tx.Model(hold.Entity).Update("locked_by", nil).Error
	})
}

func (r *Row) refuseUnlock(actor *identity.Caller) error {
	if !mayUndo(actor, r.LockedBy) {
		return onlyAnAdmin("edited")
	}
	return nil
}

// edit checks the actor's permission twice. The check under the hold decides. The one before it keeps a caller
// without permission from taking holds, each of which pauses the article's votes.
func (s *Service) edit(ctx context.Context, action audit.Action, refuse func(*Row, *identity.Caller) error, change ledger.Change[Row]) (*Article, error) {
	check := func(row *Row) error {
		if gone(row) {
			return errNotFound
		}
		if !row.isBy(action.Actor) && !action.Actor.Has(identity.Moderator) {
			return fault.New(fault.Forbidden, "only its poster, a moderator or an admin may change an article")
		}
		return refuse(row, action.Actor)
	}
	before, err := s.get(ctx, action.Actor, action.TargetID)
	if err != nil {
		return nil, err
	}
	if before == nil {
		return nil, errNotFound
	}
	if err := check(before.Row); err != nil {
		return before, err
	}
	seen, err := s.change(ctx, action, check, change)
	return articleOf(seen, before.Board, action.Actor), err
}

// change makes a change under a hold if check lets it, and logs it.
func (s *Service) change(ctx context.Context, action audit.Action, check func(*Row) error, change ledger.Change[Row]) (ledger.Seen[Row], error) {
	var refused error
	seen, err := feature.Edit(ctx, s.partition, action, errNotFound, func(hold *ledger.Hold[Row]) error {
		if refused = check(hold.Entity); refused != nil {
			// A hold is released at once only after a refusal. After another error, such as FORBIDDEN, the voters would
			// wait for a takeover. So the hold gets a stand-in refusal, and the caller gets the real error below.
			return errNotFound
		}
		before := *hold.Entity
		err := change(hold)
		hold.Last = hold.Entity.announceChange(&before, hold.At)
		return err
	})
	if refused != nil && fault.AsRefusal(err) != nil {
		err = refused
	}
	return seen, err
}
