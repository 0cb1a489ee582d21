package model

import (
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/feature/article"
	"github.com/ovation/ovation/internal/feature/coupon"
	"github.com/ovation/ovation/internal/feature/event"
	"github.com/ovation/ovation/internal/feature/poll"
)

// Event is an event with the records that it points to.
type Event struct {
	*event.Row
	coupon.Subject
	Article *article.Article
	Poll    *poll.Poll
}

// EventConnection differs from the other pages in that its end may lie past its last node.
type EventConnection struct {
	Nodes    []*Event
	PageInfo *page.Info
}

type EventEdge = page.Edge[*Event]

func (c *EventConnection) Edges() []*EventEdge {
	edges := make([]*EventEdge, len(c.Nodes))
	for i, node := range c.Nodes {
		edges[i] = &EventEdge{Cursor: node.ID(), Node: node}
	}
	return edges
}
