package main

import (
	"context"
	"encoding/base64"
	"fmt"
	"time"
)

const (
	// deepShare is how far into a list the deep page lies.
	deepShare = 0.9

	rankedPage = `query($order: ArticleOrder! = HOT, $group: String, $poster: ID, $since: Time, $after: String, $offset: Int) {
		articles(order: $order, group: $group, poster: $poster, postedSince: $since, after: $after, offset: $offset) {
			nodes { id title votes } pageInfo { startCursor } } }`
)

func (s *server) timePage(ctx context.Context, table *timings, name, query string, variables map[string]any) {
	admin, body := s.rig.admin(), operation(query, variables)
	took, err := s.medianOf(ctx, func(int) (string, []byte) { return admin, body })
	table.add(name, took, err)
}

func (s *server) timeRankings(ctx context.Context, size int, table *timings) {
	for _, ranking := range []struct {
		name, argument, value string
		share                 float64
	}{
		{"HOT", "order", "HOT", 1}, {"TOP", "order", "TOP", 1}, {"NEW", "order", "NEW", 1},
		{"HOT in a group of a tenth", "group", "group0", 0.1}, {"HOT by a poster of a thousandth", "poster", "poster0", 0.001},
		{"HOT since the middle", "since", seededAt(size, size/2).Format(time.RFC3339), 0.5},
	} {
		s.timePage(ctx, table, ranking.name+", first page", rankedPage, map[string]any{ranking.argument: ranking.value})
		byOffset := map[string]any{ranking.argument: ranking.value, "offset": int(deepShare * ranking.share * float64(size))}
		deep, _ := s.admin(ctx, rankedPage, byOffset) // Without its cursor, the next line fails.
		s.timePage(ctx, table, ranking.name+", deep by cursor", rankedPage, map[string]any{ranking.argument: ranking.value, "after": deep.Get("articles.pageInfo.startCursor").String()})
		if ranking.name == "HOT" {
			s.timePage(ctx, table, "HOT, deep by offset", rankedPage, byOffset)
		}
	}
}

func (s *server) timeLists(ctx context.Context, pollID, couponID string, size int, table *timings) {
	const fromOldest, fromNewest = deepShare, 1 - deepShare
	for _, list := range []struct {
		name, field string
		deep        float64
	}{
		{"votes", `list: votes(filter: {pollId: "` + pollID + `"}, after: $after) { nodes { id voterId castAt } }`, fromOldest},
		{"polls", `list: polls(after: $after) { nodes { id question ballotCount } }`, fromNewest},
		{"coupons", `list: coupons(after: $after) { nodes { id name leftCount } }`, fromNewest},
		{"claims", `coupon(id: "` + couponID + `") { list: claims(after: $after) { nodes { id userId status } } }`, fromNewest},
		{"redemptions", `list: redemptions(after: $after) { nodes { id orderId claim { userId } } }`, fromNewest},
		{"audit", `list: auditLog(after: $after) { nodes { at action targetId } }`, fromNewest},
	} {
		query := "query($after: String) { " + list.field + " }"
		s.timePage(ctx, table, list.name+", first page", query, nil)
		// A list has no offset to get there by, so this relies on the form of its cursors.
		deep := map[string]any{"after": base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "%s:0:%d", list.name, int(list.deep*float64(size))))}
		s.timePage(ctx, table, list.name+", deep by cursor", query, deep)
		if data, err := s.admin(ctx, query, deep); table.err == nil && (err != nil || !data.Get("[list,coupon.list].0.nodes.0").Exists()) {
			table.err = fmt.Errorf("the deep page of %s is empty", list.name)
		}
	}
	s.timePage(ctx, table, "claims of one user", `{ claims(userId: "user1") { nodes { id status } } }`, nil)
	s.timePage(ctx, table, "polls that are open, one of them all", `{ polls(status: OPEN) { nodes { id } } }`, nil)
	s.timePage(ctx, table, "coupons that are active, one of them all", `{ coupons(status: ACTIVE) { nodes { id } } }`, nil)
}
