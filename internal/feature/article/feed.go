package article

import (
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

// Atom returns the top of a ranking as a feed whose links lead to site. group and poster narrow it; poster is a public id.
//
// It fills the library's Atom types itself, because the library's own conversion would mark users' text as HTML.
func (s *Service) Atom(ctx context.Context, site url.URL, order Order, group, poster *string) ([]byte, error) {
	title, query, filter := feedTitles[order], url.Values{}, Filter{Board: board.Main, Group: group}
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
	ranked, err := s.Rank(ctx, order, filter, page.Request{First: articlesInAFeed})
	if err != nil {
		return nil, err
	}
	feed := atomFeed{AtomFeed: feeds.AtomFeed{Xmlns: "http://www.w3.org/2005/Atom", Title: title, Id: s.urn(address(url.URL{}, order.FeedFile(), query))}}
	self := address(site, "/feeds/"+order.FeedFile(), query)
	query.Set("order", strings.ToLower(string(order)))
	feed.Links = []feeds.AtomLink{{Rel: "self", Href: self}, {Rel: "alternate", Href: address(site, "/", query)}}
	var updated clock.Time
	for _, article := range ranked.Nodes {
		feed.Entries, updated = append(feed.Entries, s.entry(site, article.Row)), max(updated, article.updatedAt())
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

func (s *Service) entry(site url.URL, row *Row) *feeds.AtomEntry {
	author, summary := row.PublicPoster(), fmt.Sprintf("Votes: %d", row.Votes)
	if name := row.PublicPosterName(); name != nil {
		author = *name
	}
	if len(row.Groups) > 0 {
		summary += ". Groups: " + strings.Join(row.Groups, ", ")
	}
	// Many readers show no link but the first, so the summary has the one to the vote too.
	vote := address(site, "/", url.Values{"article": {row.Key()}})
	return &feeds.AtomEntry{
		Id: s.urn(row.Key()), Title: row.Title, Published: row.PostedAt.String(), Updated: row.updatedAt().String(),
		Links:   []feeds.AtomLink{{Rel: "alternate", Href: link.URI(row.Link)}, {Rel: "related", Href: vote}},
		Author:  &feeds.AtomAuthor{AtomPerson: feeds.AtomPerson{Name: author}},
		Summary: &feeds.AtomSummary{Type: "text", Content: summary + ". Vote at " + vote},
	}
}

// updatedAt ignores votes. Otherwise a feed reader would show the article as new after each one.
func (r *Row) updatedAt() clock.Time {
	if r.EditedAt != nil {
		return *r.EditedAt
	}
	return r.PostedAt
}

func address(site url.URL, path string, query url.Values) string {
	site.Path, site.RawQuery = path, query.Encode()
	return site.String()
}

// urn is an id that no other installation has, and that outlasts a move to another domain.
func (s *Service) urn(name string) string {
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte("ovation:"+s.installation+":"+name)).URN()
}
