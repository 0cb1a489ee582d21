package main

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/bench/peer/generated"
)

type article struct {
	ID       int64 `gorm:"index:articles_hot,priority:2"`
	Title    string
	Link     string
	Poster   string
	PostedAt time.Time
	Votes    int
	HotScore int64 `gorm:"index:articles_hot,priority:1"`
}

func (p *plain) ArticleVote(ctx context.Context, id string) (*generated.ArticlePayload, error) {
	voter := callerOf(ctx)
	err := p.count(ctx, "article:"+id, &vote{TargetID: id, VoterID: voter.id, Address: voter.address},
		"UPDATE articles SET votes = votes + 1, hot_score = hot_score + 432 WHERE id = ? AND posted_at > now() - interval '7 days'", must(strconv.Atoi(id)))
	switch {
	case errors.Is(err, gorm.ErrDuplicatedKey):
		return &generated.ArticlePayload{UserErrors: refusal("ALREADY_VOTED")}, nil
	case errors.Is(err, gorm.ErrRecordNotFound):
		return &generated.ArticlePayload{UserErrors: refusal("VOTING_CLOSED")}, nil
	}
	return &generated.ArticlePayload{Article: &generated.Article{ID: id, ViewerHasVoted: true}}, err
}

// Articles takes two queries, each answered by an index: the page, and the caller's votes on it.
func (p *plain) Articles(ctx context.Context, first int) (*generated.ArticleConnection, error) {
	db := p.db.WithContext(ctx)
	var rows []article
	if err := db.Order("hot_score DESC, id DESC").Limit(first).Find(&rows).Error; err != nil {
		return nil, err
	}
	var ids, voted []string
	for _, row := range rows {
		ids = append(ids, strconv.FormatInt(row.ID, 10))
	}
	err := db.Model(&vote{}).Where("voter_id = ? AND target_id IN ?", callerOf(ctx).id, ids).Pluck("target_id", &voted).Error
	page := &generated.ArticleConnection{}
	for i, row := range rows {
		page.Nodes = append(page.Nodes, &generated.Article{
			ID: ids[i], Title: row.Title, Link: row.Link, Poster: row.Poster, PostedAt: row.PostedAt, Votes: row.Votes,
			ViewerHasVoted: slices.Contains(voted, ids[i]),
		})
	}
	return page, err
}
