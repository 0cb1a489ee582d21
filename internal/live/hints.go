package live

import (
	"hash/maphash"
	"strings"
)

const topicBuckets = 4096

// hints says which feeds wait for which topics. The hub's lock guards it.
type hints struct {
	// followers of a topic are woken once and forgotten, so a burst of hints costs one lookup each
	// however many follow it. A feed follows again at the end of its round.
	followers map[string]map[*feed]struct{}

	// A round learns its topics only after it has read the store, so it asks afterwards whether any
	// was hinted at meanwhile. Topics that share a bucket cost at worst one more round.
	count  uint64
	latest [topicBuckets]uint64
	seed   maphash.Seed
}

// Hint wakes the watchers of some topics, which have spaces between them.
func (h *Hub) Hint(topics string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.hints.count++
	for topic := range strings.FieldsSeq(topics) {
		*h.hints.bucket(topic) = h.hints.count
		for f := range h.hints.followers[topic] {
			f.runAfter(f.pace.afterHint)
		}
		delete(h.hints.followers, topic)
	}
}

// HintAll stands in for the hints that were published while the connection was down.
func (h *Hub) HintAll() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, doc := range h.documents {
		for _, f := range doc.feeds {
			f.runAfter(f.pace.afterHint)
		}
	}
}

func (s *hints) bucket(topic string) *uint64 {
	return &s.latest[maphash.String(s.seed, topic)%topicBuckets]
}

// follow reports whether one of the feed's topics has had a hint since the count was at since.
func (s *hints) follow(f *feed, since uint64) (hinted bool) {
	for _, topic := range f.topics {
		if s.followers[topic] == nil {
			s.followers[topic] = map[*feed]struct{}{}
		}
		s.followers[topic][f] = struct{}{}
		hinted = hinted || *s.bucket(topic) > since
	}
	return hinted
}

func (s *hints) unfollow(f *feed) {
	for _, topic := range f.topics {
		delete(s.followers[topic], f)
		if len(s.followers[topic]) == 0 {
			delete(s.followers, topic)
		}
	}
	f.topics = nil
}
