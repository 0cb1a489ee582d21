package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/ovation/ovation/bench/load"
)

const (
	bannedUsers = 100_000
	// bansSpread is the time in which every server must know of a ban.
	bansSpread = time.Second
)

// bans measures votes on a server with many bans and an erased user, whose digest every vote must then be held against.
func bans(ctx context.Context, r *rig) error {
	var rows [][]string
	for _, who := range []*contender{ovation, embedded} {
		var rates series
		for round := range r.Rounds {
			var with, without float64
			measure := []func(*server) error{
				func(s *server) (err error) { with, err = s.voteRateWithBans(ctx, scaled(r, bannedUsers)); return err },
				func(s *server) (err error) { without, err = s.voteRateWithBans(ctx, 0); return err },
			}
			for i := range measure {
				if err := r.with(ctx, who, measure[(i+round)%2]); err != nil {
					return err
				}
			}
			rates.add(with, without)
		}
		rows = append(rows, sideBySide(rates[0], rates[1], who.name))
	}
	printTable(fmt.Sprintf("Votes a second on %d articles, %d connections", votedArticles, r.Connections),
		slices.Concat([]string{"", fmt.Sprintf("with %d bans and an erased user", scaled(r, bannedUsers)), "with none"}, ratioColumns), rows)
	return nil
}

func (s *server) voteRateWithBans(ctx context.Context, count int) (float64, error) {
	if count > 0 {
		if err := s.seedBans(ctx, count); err != nil {
			return 0, err
		}
	}
	posted, err := s.createMany(ctx, articleKind, votedArticles)
	if err != nil {
		return 0, err
	}
	voters := s.crowdOn(articleKind, posted...)
	if _, err := voters.rate(ctx, s.rig.Connections, scaled(s.rig, warmUp)); err != nil {
		return 0, err
	}
	return voters.rate(ctx, s.rig.Connections, scaled(s.rig, s.rig.Duration))
}

// seedBans writes bans behind the running server's back, and fails unless it refuses the last of them a second later.
func (s *server) seedBans(ctx context.Context, count int) error {
	if _, err := s.admin(ctx, `mutation { userBan(userId: "leaver", reason: "Spam") { userErrors { message } } userErase(userId: "leaver") { userErrors { message } } }`, nil); err != nil {
		return err
	}
	if err := s.execute(ctx, []string{
		counting(count) + `INSERT INTO bans (user_id, number, reason, banned_at, by_admin)
			SELECT 'banned' || i, i + (SELECT ban_changes FROM installation), 'A bot', i, false FROM n`,
		fmt.Sprint("UPDATE installation SET ban_changes = ban_changes + ", count),
	}); err != nil {
		return err
	}
	time.Sleep(bansSpread)
	refused, err := load.Run(ctx, load.Plan{Addr: s.addr, Connections: 1, Requests: 1, Request: func(int) (string, []byte) {
		return s.rig.user(fmt.Sprint("banned", count)), articleKind.body(entity{id: "1"}, 0)
	}})
	if err != nil {
		return err
	}
	return refused.Expect("BANNED")
}
