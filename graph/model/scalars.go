package model

import (
	"github.com/99designs/gqlgen/graphql"
)

func MarshalInt(number int) graphql.Marshaler { return graphql.MarshalInt(number) }

// UnmarshalInt holds an Int to the 32 bits that GraphQL gives it, which gqlgen's own does not.
func UnmarshalInt(value any) (int, error) {
	number, err := graphql.UnmarshalInt32(value)
	return int(number), err
}

// MarshalNumberID writes an id that counts up.
func MarshalNumberID(id int64) graphql.Marshaler { return graphql.MarshalIntID(int(id)) }

// UnmarshalNumberID is the other half that gqlgen asks for. Ids in arguments stay strings.
func UnmarshalNumberID(value any) (int64, error) { return graphql.UnmarshalInt64(value) }
