package feature

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ledger"
)

// ErrKeyReused refuses a request that has an earlier one's key but not its arguments.
var ErrKeyReused = fault.Refuse(fault.Conflict, "this idempotencyKey was used with other arguments").At("idempotencyKey")

// AnyInput replaces the digest of an input that had an erased user's id in it. The key alone then makes a request a repeat.
const AnyInput = "erased"

// Creation is the columns by which a keyed create knows its own repeat, and lists go newest first.
type Creation struct {
	// Number grows with each row of a table. It is about the time of creation, since a count would tell
	// from the gaps between cursors how many rows are unlisted.
	Number         int64
	CreatedBy      string  `json:"-"`
	IdempotencyKey *string `json:"-"`
	InputDigest    string  `json:"-"`
}

// CreatedAt is late by a millisecond for each row that was made just before.
func (c *Creation) CreatedAt() clock.Time { return clock.Time(c.Number) }

func (c *Creation) creation() *Creation { return c }

func creationOf(row any) *Creation { return row.(interface{ creation() *Creation }).creation() }

// NewestFirst is the list of some rows that embed a Creation.
func NewestFirst[T any](name string) page.List[T] {
	return page.List[T]{Name: name, IDColumn: "number", Place: func(row *T) page.Place { return page.Place{ID: creationOf(row).Number} }}
}

// Create is insert under a hold, for an entity of a partition. It returns the new entity, or the one that the same
// request has made before.
func Create[T any](ctx context.Context, partition *ledger.Partition[T], action audit.Action, row *T, creation *Creation, prepare ledger.Change[T]) (ledger.Seen[T], error) {
	var earlier string
	seen, err := partition.Change(ctx, action.TargetID, func(hold *ledger.Hold[T]) (err error) {
		earlier, err = insert(hold.Tx, hold.At, action, row, creation, func() error { return prepare(hold) })
		return err
	})
	if earlier != "" && err == nil {
		return partition.Read(ctx, earlier)
	}
	return seen, err
}

// insert inserts a row and logs the action, or returns the id of the row that the same request has made before.
// The transaction must have a lock that all inserts into the table take. The creation is the row's own, with only
// its key set, and prepare completes the row or refuses it.
//
// The action's detail is the clean input. Its digest is stored, so a field that the input gains must be left out
// of its JSON when it is not given.
func insert[T any](tx *gorm.DB, at clock.Time, action audit.Action, row *T, creation *Creation, prepare func() error) (earlier string, err error) {
	creation.CreatedBy, creation.InputDigest = action.Actor.ID, Digest(action.Detail)
	if earlier, err = creation.earlier(tx.Model(new(T))); earlier != "" || err != nil {
		return earlier, err
	}
	if err := InsertUnlogged(tx, at, action.Actor, row, creation, prepare); err != nil {
		return "", err
	}
	return "", action.Record(tx, at)
}

// InsertUnlogged is insert for a row that another row's create makes, whose key and log entry cover both.
func InsertUnlogged[T any](tx *gorm.DB, at clock.Time, actor *identity.Caller, row *T, creation *Creation, prepare func() error) error {
	if err := tx.Model(new(T)).Select("COALESCE(MAX(number), 0) + 1").Scan(&creation.Number).Error; err != nil {
		return err
	}
	creation.CreatedBy, creation.Number = actor.ID, max(creation.Number, int64(at))
	if err := prepare(); err != nil {
		return err
	}
	return tx.Create(row).Error
}

// Digest is what is stored of a keyed create's clean input, in order to know its repeat.
func Digest(in any) string {
	encoded, _ := json.Marshal(in) // An input came as JSON, and so can be written as JSON.
	digest := sha256.Sum256(encoded)
	return hex.EncodeToString(digest[:])
}

// earlier returns the id that the same request made before, or "".
func (c *Creation) earlier(table *gorm.DB) (string, error) {
	if c.IdempotencyKey == nil {
		return "", nil
	}
	var found struct{ ID, InputDigest string }
	err := table.Where("created_by = ? AND idempotency_key = ?", c.CreatedBy, *c.IdempotencyKey).Limit(1).Find(&found).Error
	if found.ID != "" && found.InputDigest != c.InputDigest && found.InputDigest != AnyInput {
		return "", ErrKeyReused
	}
	return found.ID, err
}
