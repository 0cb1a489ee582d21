package document

import "github.com/vektah/gqlparser/v2/ast"

// Effect is the kind of work that an operation does. One with several mutations has the last of their kinds in this order.
type Effect int

// The effects. A crowd Votes and SignsIn, the server batches what a shop Orders, and any other mutation Changes.
const (
	Reads Effect = iota
	Votes
	SignsIn
	Orders
	Changes
	Voids
	Erases
)

func effectOfMutation(name string) Effect {
	switch name {
	case "__typename":
		return Reads
	case "pollVote", "articleVote", "articleUnvote", "couponClaim":
		return Votes
	case "guestSignIn":
		return SignsIn
	case "couponRedeem", "couponRefund", "couponApply", "orderRefund", "redemptionAdjust":
		return Orders
	case "votesVoid", "votesRestore":
		return Voids
	case "userErase":
		return Erases
	default:
		return Changes
	}
}

// effectOf is for what a mutation selects at its top.
func effectOf(selections ast.SelectionSet) (effect Effect) {
	for _, selection := range selections {
		switch selection := selection.(type) {
		case *ast.InlineFragment:
			effect = max(effect, effectOf(selection.SelectionSet))
		case *ast.FragmentSpread:
			effect = max(effect, effectOf(selection.Definition.SelectionSet))
		case *ast.Field:
			effect = max(effect, effectOfMutation(selection.Name))
		}
	}
	return effect
}
