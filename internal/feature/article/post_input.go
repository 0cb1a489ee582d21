package article

import (
	"cmp"
	"strings"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/link"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/identity"
)

const (
	maxTitle      = 300
	maxBody       = 10000
	maxPosterName = 255
	// maxImportedVotes leaves room below the limit of GraphQL's Int for the votes that follow.
	maxImportedVotes = 1_000_000_000
)

// PostInput is the schema's ArticlePostInput.
type PostInput struct {
	Board      string      `json:"board,omitzero"`
	Title      string      `json:"title"`
	Link       string      `json:"link,omitzero"`
	Body       *string     `json:"body,omitzero"`
	Groups     []string    `json:"groups,omitzero"`
	PostedAt   *clock.Time `json:"postedAt,omitzero"`
	Poster     *string     `json:"poster,omitzero"`
	PosterName *string     `json:"posterName,omitzero"`
	Votes      *int        `json:"votes,omitzero"`
}

// clean tidies the input, and returns its article with no id and no times. A refusal names a field after prefix.
func (in *PostInput) clean(check *input.Check, prefix string) *Row {
	in.Title = check.Text(prefix+"title", in.Title, maxTitle)
	if input.Blank(in.Link) {
		in.Link = ""
	} else {
		in.Link = link.Read(check, prefix+"link", in.Link)
	}
	in.Body = optionalText(check, prefix+"body", in.Body, maxBody)
	in.Groups = cleanGroups(check, prefix+"groups", in.Groups)
	row := &Row{BoardID: cmp.Or(in.Board, board.Main), Status: Open, Title: in.Title, Link: in.Link, Body: in.Body, Groups: in.Groups, Counts: Counts{Votes: 1}}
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
	if check.Err() == nil && in.Link != "" {
		row.LinkDigest = link.Digest(in.Link)
	} else if in.Link == "" {
		row.LinkDigest = row.textDigest()
	}
	return row
}

// textDigest stands in for the digest of a link, so that an import recognises an article that has none. White space does not count,
// since a spreadsheet changes line ends.
func (r *Row) textDigest() string {
	return feature.Digest([][]string{strings.Fields(r.Title), strings.Fields(*cmp.Or(r.Body, new("")))})
}

// optionalText takes a blank text for none, which is what a form sends.
func optionalText(check *input.Check, path string, typed *string, limit int) *string {
	if typed == nil || input.Blank(*typed) {
		return nil
	}
	return new(check.Text(path, *typed, limit))
}

// toRow checks a post against everything but the other articles.
func (in *PostInput) toRow(actor *identity.Caller, on *board.Board, key *string) (*Row, error) {
	if (in.PostedAt != nil || in.Poster != nil || in.PosterName != nil || in.Votes != nil) && !actor.Has(identity.Admin) {
		return nil, fault.New(fault.Forbidden, "only an admin may set postedAt, poster, posterName or votes")
	}
	if err := on.Admit(actor, on.WhoPosts, "post"); err != nil {
		return nil, err
	}
	var check input.Check
	row := in.clean(&check, "input.")
	if check.Key(key); row.Link == "" && on.RequireLink {
		check.Fail("input.link", "must not be blank")
	} else if row.Link == "" && key == nil {
		check.Fail("idempotencyKey", "is required for an article with no link, since nothing else would tell a repeat")
	}
	if in.Poster == nil {
		if row.Poster, row.PosterGuest = actor.ID, vote.VoterOf(actor).Guest; in.PosterName == nil {
			row.PosterName = actor.Name
		}
	}
	if in.Board == board.Main {
		in.Board = ""
	}
	if key != nil {
		row.IdempotencyKey, row.InputDigest = key, new(feature.Digest(in))
	}
	return row, check.Err()
}
