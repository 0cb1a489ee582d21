package article

import (
	"context"
	"net/netip"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/link"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
)

const (
	maxTitle      = 300
	maxPosterName = 255
	// maxImportedVotes leaves room below the limit of GraphQL's Int for the votes that follow.
	maxImportedVotes = 1_000_000_000
)

// PostInput is the schema's ArticlePostInput.
type PostInput struct {
	Title      string      `json:"title"`
	Link       string      `json:"link"`
	Groups     []string    `json:"groups,omitzero"`
	PostedAt   *clock.Time `json:"postedAt,omitzero"`
	Poster     *string     `json:"poster,omitzero"`
	PosterName *string     `json:"posterName,omitzero"`
	Votes      *int        `json:"votes,omitzero"`
}

// hasImportFields reports whether the input has any of the fields with which an admin brings in another site's article.
func (in *PostInput) hasImportFields() bool {
	return in.PostedAt != nil || in.Poster != nil || in.PosterName != nil || in.Votes != nil
}

// clean tidies the input, and returns its article with no id and no times. A refusal names a field after prefix.
func (in *PostInput) clean(check *input.Check, prefix string) *Row {
	in.Title = check.Text(prefix+"title", in.Title, maxTitle)
	in.Link = link.Read(check, prefix+"link", in.Link)
	in.Groups = cleanGroups(check, prefix+"groups", in.Groups)
	row := &Row{Title: in.Title, Link: in.Link, Groups: in.Groups, Counts: Counts{Votes: 1}}
	if in.Poster != nil {
		row.Poster = check.Exact(prefix+"poster", *in.Poster, input.MaxUserID)
	}
	if in.PosterName != nil {
		in.PosterName = new(check.Text(prefix+"posterName", *in.PosterName, maxPosterName))
		row.PosterName = in.PosterName
	}
	if in.Votes != nil {
		check.Between(prefix+"votes", *in.Votes, 1, maxImportedVotes)
		row.Votes, row.ImportedVotes = *in.Votes, *in.Votes-1
	}
	if check.Err() == nil {
		row.LinkDigest = link.Digest(in.Link)
	}
	return row
}

// Post adds an article with its poster's vote. A duplicate link is refused, with the article that has it.
func (s *Service) Post(ctx context.Context, actor *identity.Caller, address netip.Addr, in PostInput) (*Article, error) {
	if in.hasImportFields() && !actor.Has(identity.Admin) {
		return nil, fault.New(fault.Forbidden, "only an admin may set postedAt, poster, posterName or votes")
	}
	var check input.Check
	row := in.clean(&check, "input.")
	if err := check.Err(); err != nil {
		return nil, err
	}
	if in.Poster != nil {
		// The address is the admin's, and must not pass for the poster's.
		address = netip.Addr{}
	} else if row.Poster = actor.ID; in.PosterName == nil {
		row.PosterName = actor.Name
	}
	var original *Row
	pick := func(tx *gorm.DB) (_ []string, err error) {
		row.ID, err = nextID(tx)
		return []string{row.Key()}, err
	}
	found, err := s.partition.Create(ctx, pick, func(hold *ledger.Holds[Row]) error {
		row.PostedAt = hold.At
		if input.Set(&row.PostedAt, in.PostedAt); row.PostedAt > hold.At {
			return input.Invalid("input.postedAt", "is in the future")
		}
		row.VotingEndsAt = row.PostedAt.Add(s.votingWindow)
		known := linkIndex{}
		if err := known.load(hold.Tx, hold.At, row); err != nil {
			return err
		}
		if original = known.duplicateOf(row, hold.At); original != nil {
			return original.refuseLink().At("input", "link")
		}
		hold.Altered = ledger.ParticipantIDs(row.Key(), journal.Voter{ID: row.Poster})
		if err := insert(hold.Tx, []*Row{row}, address, func(*Row) int64 { return hold.RecordID(0) }); err != nil {
			return err
		}
		return audit.Action{Actor: actor, Name: "articlePost", TargetID: row.Key(), Detail: in}.Record(hold.Tx, hold.At)
	})
	return s.withDuplicate(ctx, original, found.Seen(row.Key()), err)
}
