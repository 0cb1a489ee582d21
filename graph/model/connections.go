// Package model has the Go types of the schema that belong to no feature.
package model

import (
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/feature/article"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/feature/ban"
	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/feature/coupon"
	"github.com/ovation/ovation/internal/feature/pass"
	"github.com/ovation/ovation/internal/feature/poll"
	"github.com/ovation/ovation/internal/feature/roll"
	"github.com/ovation/ovation/internal/feature/show"
	"github.com/ovation/ovation/internal/feature/vote"
)

type (
	ArticleConnection    = page.Connection[*article.Article]
	ArticleEdge          = page.Edge[*article.Article]
	BoardConnection      = page.Connection[*board.Board]
	BoardEdge            = page.Edge[*board.Board]
	PollConnection       = page.Connection[*poll.Poll]
	PollEdge             = page.Edge[*poll.Poll]
	ShowConnection       = page.Connection[*show.Show]
	ShowEdge             = page.Edge[*show.Show]
	CouponConnection     = page.Connection[*coupon.Coupon]
	CouponEdge           = page.Edge[*coupon.Coupon]
	CouponCodeConnection = page.Connection[*coupon.Code]
	CouponCodeEdge       = page.Edge[*coupon.Code]
	ClaimConnection      = page.Connection[*coupon.Claim]
	ClaimEdge            = page.Edge[*coupon.Claim]
	RedemptionConnection = page.Connection[*coupon.Redemption]
	RedemptionEdge       = page.Edge[*coupon.Redemption]
	VoteConnection       = page.Connection[*vote.Listed]
	VoteEdge             = page.Edge[*vote.Listed]
	VoidConnection       = page.Connection[*vote.Void]
	VoidEdge             = page.Edge[*vote.Void]
	AuditEntryConnection = page.Connection[*audit.Entry]
	AuditEntryEdge       = page.Edge[*audit.Entry]
	BanConnection        = page.Connection[*ban.Ban]
	BanEdge              = page.Edge[*ban.Ban]
	PassConnection       = page.Connection[*pass.Pass]
	PassEdge             = page.Edge[*pass.Pass]
	RollConnection       = page.Connection[*roll.Roll]
	RollEdge             = page.Edge[*roll.Roll]
	MemberConnection     = page.Connection[*roll.Member]
	MemberEdge           = page.Edge[*roll.Member]
)
