package article

import (
	"context"

	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/identity/pseudonym"
)

// nobody is an id that no user can have.
const nobody = ""

// PublicPoster is the id by which anyone may know the poster.
func (r *Row) PublicPoster() string {
	if r.PosterPseudonym != nil {
		return *r.PosterPseudonym
	}
	return r.Poster
}

// PublicPosterName withholds a name with an email address or a phone number. Some providers use those for a user who has given no name.
func (r *Row) PublicPosterName() *string {
	if r.PosterName != nil && pseudonym.HasContact(*r.PosterName) {
		return nil
	}
	return r.PosterName
}

// MayKnowPoster reports whether a caller, who may be nil, may learn which articles are by a user with a pseudonym.
func MayKnowPoster(caller *identity.Caller, userID string) bool {
	return caller.IsStaffOrModerator() || caller != nil && !caller.Guest && caller.ID == userID
}

// FindPoster turns a poster's id or pseudonym into the user id for a Filter. A private id finds nobody unless the
// caller may know it, so a stranger cannot test a guess at who is behind a pseudonym.
func (s *Service) FindPoster(ctx context.Context, caller *identity.Caller, poster string) (string, error) {
	var check input.Check
	check.Exact("poster", poster, input.MaxUserID)
	if err := check.Err(); err != nil {
		return nobody, err
	}
	if owner, err := pseudonym.Resolve(ctx, s.sql, poster); owner != poster || err != nil {
		return owner, err
	}
	if pseudonym.Needed(poster) && !MayKnowPoster(caller, poster) {
		return nobody, nil
	}
	return poster, nil
}
