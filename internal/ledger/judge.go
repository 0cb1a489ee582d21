package ledger

import (
	"context"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/ledger/journal"
)

// Judge asks the rules about commands on entities that were read from SQL, so that Go need not repeat them. It
// changes nothing: under a hold the caller writes the effects itself. No two cases with an effect may share a member.
func (p *Partition[T]) Judge(ctx context.Context, at clock.Time, entities map[string]*T, cases []journal.Case) (rulings []journal.Ruling, err error) {
	heads := map[string]*journal.Head{}
	for _, asked := range cases {
		if heads[asked.Entity] == nil {
			if heads[asked.Entity], err = p.kind.Head(entities[asked.Entity]); err != nil {
				return nil, err
			}
		}
	}
	rulings, err = p.journal.Judge(ctx, at, heads, cases)
	return rulings, fault.Outage(err)
}

// Readmit is Installation.Readmit, which a hold must ask too before it carries out a command that has waited for it.
func (p *Partition[T]) Readmit(voterID string) error { return p.in.Readmit(voterID) }
