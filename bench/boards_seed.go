package main

import (
	"fmt"
	"time"
)

// The API would take many minutes for a million items, so SQL makes the rows that articlesPut would. Its triggers keep the counts
// and the search index, and the `ovation verify` of a smoke run checks those and the words.

// numbers counts n from 1 to its argument, in both dialects.
const numbers = "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < %d) "

// seed writes rows while the servers are stopped.
func (s *site) seed(write func()) {
	s.stop()
	write()
	s.analyze("boards, articles, article_words, article_counts")
	s.start()
}

// seedBoards copies a board. The ranges of the copies' ids lie below any that a server picks.
func (s *site) seedBoards(like string, count int) {
	must(s.db.Exec(fmt.Sprintf(numbers+`INSERT INTO boards SELECT 'seeded-' || n, 1000 + n, created_by, NULL, input_digest, title, who_posts, who_votes,
		review_first, anonymous, require_link, voting_window_seconds, follows_server, 2000000 + n, 1000 + n, NULL FROM numbers, boards WHERE id = '%s'`, count, like)))
}

// seedItems gives some empty boards so many items each, which never close. The word in200is0 is in the title of 1 in 200, and so on.
func (s *site) seedItems(boardsWhere string, each int) {
	// A title's words are in the order in which the server stores them.
	const title = "'a in100000is' || (n % 100000) || ' in10is' || (n % 10) || ' in1is0 in200is' || (n % 200) || ' title'"
	must(s.db.Exec(fmt.Sprintf(numbers+`INSERT INTO articles (id, board_id, item_key, title, link, link_digest, poster, group_names, posted_at, voting_ends_at, votes)
		SELECT (id_range << 39) + n * 10, id, 'post-' || n, %s, 'https://example.com/posts/' || n, '', 'admin', '[]', %d + n, 253402300799000, 0
		FROM boards CROSS JOIN numbers WHERE %s`, each, title, time.Now().Add(-time.Hour).UnixMilli(), boardsWhere)))
	must(s.db.Exec(`INSERT INTO article_words SELECT id, (id >> 39) || '_' || replace(title, ' ', ' ' || (id >> 39) || '_')
		FROM articles WHERE board_id IN (SELECT id FROM boards WHERE ` + boardsWhere + ")"))
}
