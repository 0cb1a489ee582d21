package article

import (
	"context"
	"fmt"
	"reflect"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/group"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/ops/verify"
)

// countedList names some rows of article_counts, where triggers keep the length of each list.
type countedList struct {
	lists []string
	name  string
}

// counted returns the rows that have the filter's total, or nil if its articles must be counted.
func (f Filter) counted() *countedList {
	is := func(only Filter) bool {
		only.Board = f.Board
		return reflect.DeepEqual(f, only)
	}
	switch {
	case f.isWhole():
		return &countedList{lists: []string{"present"}}
	case is(Filter{Removed: true}):
		return &countedList{lists: []string{"removed"}}
	case is(Filter{Status: new(Pending)}):
		return &countedList{lists: []string{"pending"}}
	case is(Filter{Poster: f.Poster}):
		return &countedList{lists: []string{"poster"}, name: *f.Poster}
	case is(Filter{Poster: f.Poster, WithAnonymous: true}):
		return &countedList{lists: []string{"poster", "anonymous"}, name: *f.Poster}
	case is(Filter{Group: f.Group}):
		return &countedList{lists: []string{"group"}, name: *f.Group}
	}
	return nil
}

func (s *Service) total(ctx context.Context, boardID string, of countedList) (total int, err error) {
	err = s.sql.Read(ctx, func(db *gorm.DB) error {
		return db.Raw("SELECT COALESCE(SUM(articles), 0) FROM article_counts WHERE board = ? AND list IN ? AND name = ?", boardID, of.lists, of.name).Scan(&total).Error
	})
	return total, err
}

// Group is the schema's Group.
type Group struct {
	Name         string
	ArticleCount int
}

// Groups returns a board's largest groups, each spelled as its oldest article has it.
func (s *Service) Groups(ctx context.Context, boardID string, first int) ([]*Group, error) {
	if err := page.CheckFirst(first); err != nil {
		return nil, err
	}
	if on, err := s.boards.Get(ctx, boardID); on == nil {
		return nil, err
	}
	var found []struct {
		Name      string
		Spellings []string `gorm:"serializer:json"`
		Articles  int
	}
	if err := s.sql.Read(ctx, func(db *gorm.DB) error {
		return db.Raw(`SELECT name, articles, (SELECT group_names FROM articles WHERE id = (SELECT article_id FROM article_groups
				WHERE board = counts.board AND name = counts.name AND ranked ORDER BY ranked_new, article_id LIMIT 1)) AS spellings
			FROM article_counts AS counts WHERE board = ? AND list = 'group' ORDER BY articles DESC, name LIMIT ?`, boardID, first).Scan(&found).Error
	}); err != nil {
		return nil, err
	}
	groups := make([]*Group, len(found))
	for i, counted := range found {
		groups[i] = &Group{Name: group.Spelling(counted.Name, counted.Spellings), ArticleCount: counted.Articles}
	}
	return groups, nil
}

// verifyCounts counts every list again.
func verifyCounts(run *verify.Run, db *gorm.DB) error {
	type difference struct {
		Board, List, Name string
		Counter, Recount  int
	}
	return verify.Each(db.Raw(`SELECT board, list, name, SUM(counter) AS counter, SUM(recount) AS recount FROM (
			SELECT board, list, name, articles AS counter, 0 AS recount FROM article_counts
			UNION ALL SELECT board_id, CASE WHEN removed_at IS NOT NULL THEN 'removed' WHEN status = 'PENDING' THEN 'pending' ELSE 'present' END, '', 0, 1 FROM articles
			UNION ALL SELECT board_id, CASE WHEN anonymous THEN 'anonymous' ELSE 'poster' END, poster, 0, 1 FROM articles WHERE `+isRanked+`
			UNION ALL SELECT board_id, 'group', name, 0, 1 FROM article_groups JOIN articles ON id = article_id WHERE `+isRanked+`
		) AS lists GROUP BY board, list, name HAVING SUM(counter) <> SUM(recount)`), func(d difference) error {
		subject := d.List + " articles"
		if d.Name != "" {
			subject = fmt.Sprintf("%s %q: articles", d.List, d.Name)
		}
		if d.Board != board.Main {
			subject = "board " + d.Board + ": " + subject
		}
		run.Counter(subject, d.Counter, d.Recount)
		return nil
	})
}
