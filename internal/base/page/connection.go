package page

import (
	"context"
	"sync"
)

// Connection is one page of a list.
type Connection[T any] struct {
	Nodes []T

	list         string
	places       []Place
	next, before bool
	count        func(context.Context) (int, error)

	counting sync.Once
	total    int
	countErr error
}

type Edge[T any] struct {
	Cursor string
	Node   T
}

// Info is the schema's PageInfo.
type Info struct {
	HasNextPage, HasPreviousPage bool
	StartCursor, EndCursor       *string
}

// New makes a page from up to one node more than was asked for; that one shows that a next page exists.
func New[T any](list string, request Request, nodes []T, places []Place, count func(context.Context) (int, error)) *Connection[T] {
	size := min(len(nodes), request.First)
	return &Connection[T]{
		Nodes: nodes[:size], list: list, places: places[:size], count: count,
		next: len(nodes) > size, before: request.After != nil || request.Offset > 0,
	}
}

// Map returns the same page with other nodes.
func Map[T, U any](c *Connection[T], convert func(T) U) *Connection[U] {
	nodes := make([]U, len(c.Nodes))
	for i, node := range c.Nodes {
		nodes[i] = convert(node)
	}
	return &Connection[U]{Nodes: nodes, list: c.list, places: c.places, next: c.next, before: c.before, count: c.count}
}

func (c *Connection[T]) Edges() []*Edge[T] {
	edges := make([]*Edge[T], len(c.Nodes))
	for i, node := range c.Nodes {
		edges[i] = &Edge[T]{Cursor: c.places[i].cursor(c.list), Node: node}
	}
	return edges
}

// PageInfo says where the page lies in its list.
func (c *Connection[T]) PageInfo() *Info {
	info := &Info{HasNextPage: c.next, HasPreviousPage: c.before}
	if size := len(c.places); size > 0 {
		info.StartCursor = new(c.places[0].cursor(c.list))
		info.EndCursor = new(c.places[size-1].cursor(c.list))
	}
	return info
}

// TotalCount counts the whole list. That can cost more than the page, so it waits to be selected, and is done once.
func (c *Connection[T]) TotalCount(ctx context.Context) (int, error) {
	c.counting.Do(func() { c.total, c.countErr = c.count(ctx) })
	return c.total, c.countErr
}

// CountedBy gives a new page a quicker way to its total than counting the list's rows.
func (c *Connection[T]) CountedBy(count func(context.Context) (int, error)) { c.count = count }
