package ban

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/identity/pseudonym"
	"github.com/ovation/ovation/internal/ops/verify"
	"github.com/ovation/ovation/internal/store"
)

// digest is all that is kept of an erased user's id.
type digest [16]byte

func (d digest) String() string { return hex.EncodeToString(d[:]) }

func parseDigest(text string) (parsed digest) {
	decoded, _ := hex.DecodeString(text) // Only String has written it.
	copy(parsed[:], decoded)
	return parsed
}

// erasureKey makes digests. It pools its hashes, since every vote needs one once anybody has been erased.
type erasureKey struct{ hashes sync.Pool }

func newErasureKey(secret string) *erasureKey {
	return &erasureKey{sync.Pool{New: func() any { return hmac.New(sha256.New, []byte(secret)) }}}
}

func (k *erasureKey) digestOf(userID string) digest {
	mac := k.hashes.Get().(hash.Hash)
	defer k.hashes.Put(mac)
	mac.Reset()
	mac.Write([]byte(userID))
	return digest(mac.Sum(nil))
}

// Erased returns those of some users who have been erased. It asks SQL, so it needs no server.
func Erased(db *gorm.DB, userIDs ...string) (map[string]bool, error) {
	latest, err := readState(db)
	if err != nil || latest.ErasureKey == "" {
		return nil, err
	}
	key, users, erased := newErasureKey(latest.ErasureKey), map[string]string{}, map[string]bool{}
	for _, id := range userIDs {
		users[key.digestOf(id).String()] = id
	}
	var found []string
	err = store.Lookup(db, store.Values(slices.Collect(maps.Keys(users))), "erased_users", "digest = wanted.item").Pluck("digest", &found).Error
	for _, known := range found {
		erased[users[known]] = true
	}
	return erased, err
}

// HalfErased knows the erasures that are running or were cut off. Until one ends, some records have its user's id and others the stand-in.
type HalfErased struct {
	key *erasureKey
	// standIns has each stand-in under its user's digest, and under itself.
	standIns map[string]string
}

func FindHalfErased(db *gorm.DB) (HalfErased, error) {
	var unfinished []struct{ Digest, StandIn, ErasureKey string }
	err := db.Raw("SELECT digest, stand_in, erasure_key FROM erased_users, installation WHERE stand_in IS NOT NULL").Scan(&unfinished).Error
	half := HalfErased{standIns: map[string]string{}}
	for _, each := range unfinished {
		half.key, half.standIns[each.Digest], half.standIns[each.StandIn] = newErasureKey(each.ErasureKey), each.StandIn, each.StandIn
	}
	return half, err
}

// StandInOf returns the same stand-in for either id of such a user, and "" for anyone else's.
func (h HalfErased) StandInOf(id string) string {
	if h.key == nil {
		return ""
	} else if IsStandIn(id) {
		return h.standIns[id]
	}
	return h.standIns[h.key.digestOf(id).String()]
}

// refuseErased keeps an erased id from being put on record again.
func refuseErased(tx *gorm.DB, userID string) error {
	erased, err := Erased(tx, userID)
	if len(erased) > 0 {
		return ErrErased.At("userId")
	}
	return err
}

const standInPrefix = "erased-"

// NewStandIn returns an id to take the place of an erased user's.
func NewStandIn() string { return standInPrefix + random.ID() }

func IsStandIn(id string) bool {
	rest, found := strings.CutPrefix(id, standInPrefix)
	return found && random.IsID(rest)
}

// BeginErasure bans a user for good, in the place of any other ban, ends their pass, and returns the id that is to stand in for theirs.
// An erasure that was cut off gets the same one again. Only the first call is logged.
func (s *Service) BeginErasure(ctx context.Context, actor *identity.Caller, userID string) (standIn string, err error) {
	fresh := NewStandIn()
	err = s.change(ctx, func(tx *gorm.DB, latest state) error {
		if err := tx.Raw(`INSERT INTO erased_users (digest, number, stand_in) VALUES (?, ?, ?)
			ON CONFLICT (digest) DO UPDATE SET number = erased_users.number RETURNING COALESCE(stand_in, '')`,
			newErasureKey(latest.ErasureKey).digestOf(userID).String(), latest.BanChanges, fresh).Scan(&standIn).Error; err != nil || standIn != fresh {
			return err
		}
		if err := tx.Delete(&Ban{}, "user_id = ?", userID).Error; err != nil {
			return err
		}
		if err := endPasses(tx, latest, userID); err != nil {
			return err
		}
		return audit.Action{Actor: actor, Name: "userErase", TargetID: standIn}.Record(tx, clock.Of(time.Now()))
	})
	return cmp.Or(standIn, fresh), err
}

// EndErasures forgets whom some ids stand in for. The user's own erasure, which is the first, ends last,
// since a repeat finds their guests by way of it.
func (s *Service) EndErasures(ctx context.Context, erasures []feature.Erasure) (err error) {
	for i := len(erasures) - 1; err == nil && i >= 0; i-- {
		err = s.change(ctx, func(tx *gorm.DB, latest state) error { return endErasure(tx, latest, &erasures[i]) })
	}
	return err
}

func endErasure(tx *gorm.DB, latest state, e *feature.Erasure) error {
	// A repeat may name the user by their pseudonym. So that has been kept until now, and from now on counts as erased itself.
	dropped, err := pseudonym.Drop(tx, e.UserID)
	if err == nil && dropped != "" {
		err = tx.Exec("INSERT INTO erased_users (digest, number) VALUES (?, ?)", newErasureKey(latest.ErasureKey).digestOf(dropped).String(), latest.BanChanges).Error
	}
	if err != nil {
		return err
	}
	return store.Run(tx,
		store.Exec("DELETE FROM revocations WHERE user_id = ?", e.UserID),
		store.Exec("UPDATE erased_users SET stand_in = NULL WHERE stand_in = ?", e.StandIn),
		store.Exec("UPDATE installation SET needs_vacuum = true"))
}

func noteUnfinishedErasures(ctx context.Context, run *verify.Run) error {
	return run.InSnapshot(ctx, func(db *gorm.DB) error {
		var unfinished []string
		err := db.Raw("SELECT stand_in FROM erased_users WHERE stand_in IS NOT NULL").Scan(&unfinished).Error
		for _, standIn := range unfinished {
			run.Note("the erasure that makes a user %s is running or was cut off, and Redis may differ until userErase has been repeated", standIn)
		}
		return err
	})
}
