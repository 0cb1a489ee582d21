// Package roll has the lists of members who may vote, with their weights and proxies.
package roll

import (
	"github.com/99designs/gqlgen/graphql"

	"github.com/ovation/ovation/internal/base/money"
)

// Roll is the schema's Roll.
type Roll struct {
	ID          string
	Name        string
	MemberCount int
	TotalWeight Weight
}

// Member is one who may vote.
type Member struct {
	UserID  string
	Name    *string
	Weight  Weight
	ProxyID *string
}

// MemberInput is the schema's MemberInput.
type MemberInput struct {
	UserID  string
	Name    graphql.Omittable[*string]
	Weight  graphql.Omittable[*money.Decimal]
	ProxyID graphql.Omittable[*string]
}

// CreateInput is the schema's RollCreateInput.
type CreateInput struct {
	Name    string
	Members []MemberInput
}

// UpdateInput is the schema's RollUpdateInput.
type UpdateInput struct {
	Name   *string
	Put    []MemberInput
	Remove []string
}
