package page

import "sync"

// Siblings is a data loader for the nodes of one result: the first that asks for a field loads it for all of them.
// It belongs to those nodes, so it can neither go stale nor reach another caller. Unlike gqlgen's batch resolvers, it also works through edges.
type Siblings[V any] struct {
	ids    []string
	once   sync.Once
	values map[string]V
	err    error
}

// Add registers a node, and returns s for the node to keep.
func (s *Siblings[V]) Add(id string) *Siblings[V] {
	s.ids = append(s.ids, id)
	return s
}

// Get returns one node's value. On a nil Siblings it loads the value for that node alone.
func (s *Siblings[V]) Get(id string, load func(ids []string) (map[string]V, error)) (V, error) {
	if s == nil {
		s = &Siblings[V]{ids: []string{id}}
	}
	s.once.Do(func() { s.values, s.err = load(s.ids) })
	return s.values[id], s.err
}
