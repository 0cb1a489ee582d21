package fault

import (
	"errors"
	"fmt"
)

// Reason is a value of the schema's UserErrorCode.
type Reason string

const (
	Invalid         Reason = "INVALID"
	NotFound        Reason = "NOT_FOUND"
	AlreadyVoted    Reason = "ALREADY_VOTED"
	NotVoted        Reason = "NOT_VOTED"
	OwnArticle      Reason = "OWN_ARTICLE"
	DuplicateLink   Reason = "DUPLICATE_LINK"
	VotingNotOpen   Reason = "VOTING_NOT_OPEN"
	VotingClosed    Reason = "VOTING_CLOSED"
	SignInRequired  Reason = "SIGN_IN_REQUIRED"
	Locked          Reason = "LOCKED"
	Conflict        Reason = "CONFLICT"
	CodeTaken       Reason = "CODE_TAKEN"
	NotStarted      Reason = "NOT_STARTED"
	Expired         Reason = "EXPIRED"
	Paused          Reason = "PAUSED"
	SoldOut         Reason = "SOLD_OUT"
	AlreadyClaimed  Reason = "ALREADY_CLAIMED"
	NotEligible     Reason = "NOT_ELIGIBLE"
	AlreadyRedeemed Reason = "ALREADY_REDEEMED"
	Refunded        Reason = "REFUNDED"
	BelowMinimum    Reason = "BELOW_MINIMUM"
	WrongCurrency   Reason = "WRONG_CURRENCY"
	Banned          Reason = "BANNED"
	CodeUsed        Reason = "CODE_USED"
)

// Refusal is the schema's UserError: a "no" that a user can act on, after which nothing has changed.
type Refusal struct {
	Code    Reason
	Message string
	// Field is the path to the argument at fault, if one is.
	Field []string
}

// Refuse returns a Refusal that blames no argument.
func Refuse(reason Reason, format string, args ...any) *Refusal {
	return &Refusal{Code: reason, Message: fmt.Sprintf(format, args...)}
}

// At returns the same refusal, blaming the argument at path.
func (r *Refusal) At(path ...string) *Refusal {
	return &Refusal{Code: r.Code, Message: r.Message, Field: path}
}

// AsRefusal returns the Refusal in err's chain, or nil.
func AsRefusal(err error) *Refusal {
	refusal, _ := errors.AsType[*Refusal](err)
	return refusal
}

func (r *Refusal) Error() string { return r.Message }

// Unwrap makes a refusal that has no payload to go in, as in a query, a BAD_USER_INPUT.
func (r *Refusal) Unwrap() error { return &Error{Code: BadUserInput, Message: r.Message} }
