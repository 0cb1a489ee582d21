package article

import (
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/gorilla/feeds"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/link"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/feature/board"
)

const articlesInAFeed = 25

var feedTitles = map[Order]string{Hot: "Hot articles", Top: "Top articles", New: "New articles"}

// atomFeed has several links, where the library's type has room for one.
type atomFeed struct {
	Links []feeds.AtomLink `xml:"link"`
	feeds.AtomFeed
}

// Atom returns the top of a board's ranking as a feed whose links lead to site. group and poster narrow it; poster is a public id.
//
// It fills the library's Atom types itself, because the library's own conversion would mark users' text as HTML.
func (s *Service) Atom(ctx context.Context, site url.URL, siteName, boardID string, order Order, group, poster *string) ([]byte, error) {
	on, err := s.boards.Get(ctx, boardID)
	if on == nil {
		return nil, cmp.Or[error](err, board.ErrNotFound)
	}
	title, query, filter := feedTitles[order], url.Values{}, Filter{Board: on.ID, Group: group}
	if on.ID != board.Main {
		title = on.Title + ": " + title
		query.Set("board", on.ID)
	}
	if group != nil {
		title += " in " + *group
		query.Set("group", *group)
	}
	if poster != nil {
		if err := s.ByPoster(ctx, &filter, nil, *poster); err != nil {
			return nil, err
		}
		title += " by " + *poster
		query.Set("poster", *poster)
	}
	title += " · " + siteName
	ranked, err := s.Rank(ctx, order, filter, page.Request{First: articlesInAFeed})
	if err != nil {
		return nil, err
	}
	feed := atomFeed{AtomFeed: feeds.AtomFeed{Xmlns: "http://www.w3.org/2005/Atom", Title: title, Id: s.urn(address(url.URL{}, order.FeedFile(), query))}}
	self := address(site, "/feeds/"+order.FeedFile(), query)
	query.Del("board")
	query.Set("order", strings.ToLower(string(order)))
	feed.Links = []feeds.AtomLink{{Rel: "self", Href: self}, {Rel: "alternate", Href: address(site, pageOf(on), query)}}
	var updated clock.Time
	for _, article := range ranked.Nodes {
		feed.Entries, updated = append(feed.Entries, s.entry(site, article)), max(updated, article.updatedAt())
	}
	if len(feed.Entries) == 0 {
		// Atom requires a time even of an empty feed. Using the start of the day keeps its ETag the same all day.
		updated = clock.Of(time.Now().Truncate(24 * time.Hour))
	}
	feed.Updated = updated.String()
	text, err := xml.MarshalIndent(feed, "", "  ")
	return append([]byte(xml.Header), text...), err
}

// FeedFile is the last part of the path of the order's feed.
func (o Order) FeedFile() string { return strings.ToLower(string(o)) + ".atom" }

func pageOf(on *board.Board) string {
	if on.ID == board.Main {
		return "/"
	}
	return "/b/" + on.ID
}

func (s *Service) entry(site url.URL, row *Article) *feeds.AtomEntry {
	author, summary := row.PublicPoster(), fmt.Sprintf("Votes: %d", row.Votes)
	if row.IsAnonymous() {
		author = AnonymousPoster
	} else if name := row.PublicPosterName(); name != nil {
		author = *name
	}
	if len(row.Groups) > 0 {
		summary += ". Groups: " + strings.Join(row.Groups, ", ")
	}
	// Many readers show no link but the first, so the summary has the one to the vote too.
	vote := address(site, pageOf(row.Board), url.Values{"article": {row.Key()}})
	entry := &feeds.AtomEntry{
		Id: s.urn(row.Key()), Title: row.Title, Published: row.PostedAt.String(), Updated: row.updatedAt().String(),
		Links:   []feeds.AtomLink{{Rel: "alternate", Href: vote}, {Rel: "related", Href: vote}},
		Author:  &feeds.AtomAuthor{AtomPerson: feeds.AtomPerson{Name: author}},
		Summary: &feeds.AtomSummary{Type: "text", Content: summary + ". Vote at " + vote},
	}
	if row.Link != "" {
		entry.Links[0].Href = link.URI(row.Link)
	}
	if row.Body != nil {
		entry.Content = &feeds.AtomContent{Type: "text", Content: *row.Body}
	}
	return entry
}

// updatedAt ignores votes. Otherwise a feed reader would show the article as new after each one.
func (r *Row) updatedAt() clock.Time { return *cmp.Or(r.EditedAt, &r.PostedAt) }

func address(site url.URL, path string, query url.Values) string {
	site.Path, site.RawQuery = path, query.Encode()
	return site.String()
}

// urn is an id that no other installation has, and that outlasts a move to another domain.
func (s *Service) urn(name string) string {
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte("ovation:"+s.installation+":"+name)).URN()
}
