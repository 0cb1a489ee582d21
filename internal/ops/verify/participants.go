package verify

import (
	"context"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
)

var (
	//go:embed participants.lua
	participantsLua string
	//go:embed absent.lua
	absentLua string

	participantsInspection = journal.NewInspection(participantsLua)
	absentScript           = journal.NewScript(absentLua)
)

// compareParticipants looks at each participant that Redis has. Where they are complete, it also looks for those that only SQL has.
func (p *Partition[T]) compareParticipants(ctx context.Context, id string, complete bool) error {
	if err := p.EachInRedis(ctx, "members:"+id, func(names []string) error {
		p.Bar.Add(len(names))
		return p.compareSomeParticipants(ctx, id, slices.DeleteFunc(names, func(name string) bool { return name == "token" || name == "complete" }))
	}); err != nil || !complete {
		return err
	}
	return p.EachInSQL(ctx, func(db *gorm.DB, add func(string) error) error {
		return Each(p.kind.Voters(db, id), func(voter journal.Voter) error {
			name, _ := voter.AppendText(nil)
			return add(string(name))
		})
	}, func(names []string) error {
		p.Bar.Add(len(names))
		reply, err := p.journal.Run(ctx, absentScript, p.generation, journal.Args{"entity": id, "names": names})
		if err != nil {
			return err
		}
		return p.compareSomeParticipants(ctx, id, reply.Texts("names"))
	})
}

func (p *Partition[T]) compareSomeParticipants(ctx context.Context, id string, names []string) error {
	if len(names) == 0 {
		return nil
	}
	return p.Observe(ctx, participantsInspection, journal.Args{"entity": id, "names": names}, func(view View[T]) (found []Difference, err error) {
		inRedis := ledger.Participants{}
		for _, participant := range view.Found {
			participantID := journal.ParticipantID{Entity: id}
			if err := participantID.Voter.UnmarshalText([]byte(participant.Text("name"))); err != nil {
				return nil, err
			}
			inRedis[participantID] = journal.Participant{Spent: int(participant.Int("spent")), Counted: int(participant.Int("counted")), Keys: participant.Text("keys")}
		}
		// SQL has yet to get the pending effects, so their participants cannot be compared.
		for _, applied := range view.pending {
			delete(inRedis, journal.ParticipantID{Entity: applied.Entity, Voter: applied.Voter})
			if applied.Other != nil {
				delete(inRedis, journal.ParticipantID{Entity: applied.Entity, Voter: *applied.Other})
			}
		}
		inSQL, err := p.kind.Participants(view.db, slices.Collect(maps.Keys(inRedis)))
		for participantID, has := range inRedis {
			if has, want := describeParticipant(has), describeParticipant(inSQL[participantID]); has != want {
				found = append(found, Difference{
					fmt.Sprintf("%s %s: participant %s in Redis", p.kind.Text, id, describe(participantID.Voter)),
					fmt.Sprintf("it is %s, SQL gives %s", has, want),
				})
			}
		}
		return found, err
	})
}

// describeParticipant sorts the keys, whose order means nothing.
func describeParticipant(participant journal.Participant) string {
	return fmt.Sprintf("%d spent, %d counted, keys %v", participant.Spent, participant.Counted, slices.Sorted(strings.FieldsSeq(participant.Keys)))
}

func describe(voter journal.Voter) string {
	if voter.Guest {
		return fmt.Sprintf("%q (a guest)", voter.ID)
	}
	return fmt.Sprintf("%q", voter.ID)
}
