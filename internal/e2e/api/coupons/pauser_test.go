package coupons

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/store"
)

// pauser stops one of a server's queries. It is installed as the server starts, since GORM's callbacks cannot be changed while it is in use.
type pauser struct{ next atomic.Pointer[pause] }

type pause struct {
	table, text  string
	read, resume chan struct{}
}

func (p *pauser) option(t *testing.T) kit.Option {
	return kit.OnOpen(func(stores *store.Stores) {
		require.NoError(t, stores.SQL.Read(t.Context(), func(db *gorm.DB) error {
			return db.Callback().Query().After("gorm:query").Register("pause", func(query *gorm.DB) {
				next, sql := p.next.Load(), query.Statement.SQL.String()
				if next != nil && strings.Contains(sql, next.table) && strings.Contains(sql, next.text) && p.next.CompareAndSwap(next, nil) {
					close(next.read)
					<-next.resume
				}
			})
		}))
	})
}

// pauseAfter stops the server's next query of a table whose SQL has some text, until resume is closed.
func (p *pauser) pauseAfter(table, text string) (read, resume chan struct{}) {
	next := &pause{table, text, make(chan struct{}), make(chan struct{})}
	p.next.Store(next)
	return next.read, next.resume
}
