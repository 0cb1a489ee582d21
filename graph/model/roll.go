package model

import (
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/feature/roll"
)

// The schema's rolls.
type (
	RollConnection   = page.Connection[*roll.Roll]
	RollEdge         = page.Edge[*roll.Roll]
	MemberConnection = page.Connection[*roll.Member]
	MemberEdge       = page.Edge[*roll.Member]
)
