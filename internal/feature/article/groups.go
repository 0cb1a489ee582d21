package article

import (
	"strconv"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/group"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/store"
)

const maxGroups = 5

// articleGroup files an article under a group's key. The article's own row has the names as they were spelled.
type articleGroup struct {
	Board, Name string
	ArticleID   int64
}

// groupKey reads the group by which a ranking is narrowed.
func groupKey(check *input.Check, name string) string {
	return group.Key(group.Read(check, "group", name))
}

// cleanGroups keeps the first spelling of each group.
func cleanGroups(check *input.Check, path string, names []string) []string {
	groups, seen := []string{}, map[string]bool{}
	for i, name := range names {
		name = group.Read(check, path+"."+strconv.Itoa(i), name)
		if key := group.Key(name); !seen[key] {
			seen[key], groups = true, append(groups, name)
		}
		if len(groups) > maxGroups {
			check.Fail(path, "has more than %d groups", maxGroups)
			break
		}
	}
	return groups
}

func fileInGroups(tx *gorm.DB, articles ...*Row) error {
	var rows []articleGroup
	for _, article := range articles {
		for _, key := range group.Keys(article.Groups) {
			rows = append(rows, articleGroup{Board: article.BoardID, Name: key, ArticleID: article.ID})
		}
	}
	return store.Insert(rows).Run(tx)
}
