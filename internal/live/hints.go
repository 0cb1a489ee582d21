package live

import (
	"hash/maphash"
	"strings"
)

const topicBuckets = 4096

// hints says which feeds wait for which topics. The hub's lock guards it.
type hints struct {
	// followers of a topic are woken once and forgotten, so a burst of hints costs one lookup each
	// however many follow it. A feed follows again at the end of its refresh.
	followers map[string]map[*feed]struct{}

	// A refresh learns its topics only after it has read the store, so it must ask afterwards whether any had a hint meanwhile.
	// count numbers the hints, and latest has the number of the last one for each bucket of topics. Two topics that share a
	// bucket cause at worst a needless refresh.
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
			f.runAfter(f.gaps.afterHint)
		}
		delete(h.hints.followers, topic)
	}
}

// HintAll wakes every watcher. It makes up for the hints that were lost while the connection to Redis was down.
func (h *Hub) HintAll() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, doc := range h.documents {
		for _, f := range doc.feeds {
			f.runAfter(f.gaps.afterHint)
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
