package article

import (
	"cmp"
	"context"

	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/identity/pseudonym"
	"github.com/ovation/ovation/internal/ledger/journal"
)

// nobody is an id that no user can have.
const nobody = ""

// AnonymousPoster is what the public reads in the place of an anonymous poster's id.
const AnonymousPoster = "anonymous"

func (r *Row) posterAsVoter() journal.Voter { return journal.Voter{ID: r.Poster, Guest: r.PosterGuest} }

func (r *Row) isBy(caller *identity.Caller) bool {
	return caller != nil && vote.VoterOf(caller) == r.posterAsVoter()
}

// IsKnownTo reports whether a caller, who may be nil, sees the article while it is PENDING, and who posted it in any case.
func (r *Row) IsKnownTo(caller *identity.Caller) bool {
	return caller.IsStaffOrModerator() || r.isBy(caller)
}

// IsAnonymous reports whether the poster is hidden from all to whom the article is not known.
func (a *Article) IsAnonymous() bool { return a.Anonymous || a.Board.Anonymous }

// PublicPoster is the id by which anyone may know the poster, unless the article is anonymous.
func (r *Row) PublicPoster() string { return *cmp.Or(r.PosterPseudonym, &r.Poster) }

// PublicPosterName withholds a name with an email address or a phone number. Some providers use those for a user who has given no name.
func (r *Row) PublicPosterName() *string {
	if r.PosterName != nil && pseudonym.HasContact(*r.PosterName) {
		return nil
	}
	return r.PosterName
}

// ByPoster narrows a filter to a poster's id or pseudonym. A private id finds nobody unless the caller may know it, so a
// stranger cannot test a guess at who is behind a pseudonym. Nor does a stranger find the anonymous articles.
func (s *Service) ByPoster(ctx context.Context, filter *Filter, caller *identity.Caller, poster string) error {
	var check input.Check
	check.Exact("poster", poster, input.MaxUserID)
	if err := check.Err(); err != nil {
		return err
	}
	owner, err := pseudonym.Resolve(ctx, s.sql, poster)
	filter.Poster, filter.WithAnonymous = &owner, (&Row{Poster: owner}).IsKnownTo(caller)
	if guest := (&Row{Poster: poster, PosterGuest: true}); guest.isBy(caller) {
		filter.WithAnonymous, filter.Own = true, new(guest.posterAsVoter())
	}
	if owner == poster && pseudonym.Needed(poster) && !filter.WithAnonymous {
		filter.Poster = new(nobody)
	}
	return err
}
