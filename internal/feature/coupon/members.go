package coupon

import (
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/store"
)

// claimsOf returns a query for some users' claims, which are "found". vote.Standing gives the reason for BETWEEN.
func claimsOf[W any](db *gorm.DB, users []W) *gorm.DB {
	return store.Lookup(db, users, "claims", "found.user_id = wanted.voter_id AND found.coupon_id BETWEEN wanted.entity AND wanted.entity")
}

// members are the users who have claimed, and the guests whose ballots they used.
func members(db *gorm.DB, wanted []journal.MemberID) (ledger.Members, error) {
	var users, guests []journal.MemberID
	for _, id := range wanted {
		if id.Voter.Guest {
			guests = append(guests, id)
		} else {
			users = append(users, id)
		}
	}
	var claimed, unlocked []*ClaimRow
	err := claimsOf(db, users).Select("found.*").Scan(&claimed).Error
	if err == nil && len(guests) > 0 {
		err = store.Lookup(db, guests, "claims", "found.coupon_id = wanted.entity AND found.guest_id = wanted.voter_id").Select("found.*").Scan(&unlocked).Error
	}
	found := ledger.Members{}
	for _, claim := range claimed {
		found[claim.memberID()] = claim.addTo(found[claim.memberID()], false)
	}
	for _, claim := range unlocked {
		found[claim.guestMemberID()] = claim.addTo(found[claim.guestMemberID()], true)
	}
	return found, err
}

// addTo returns its user's member, or its guest's, with the claim among the records. A guest's record has, in place of
// a key, the one user whom its ballot may serve.
func (r *ClaimRow) addTo(member journal.Member, ofGuest bool) journal.Member {
	switch {
	case ofGuest && r.ReleasedAt != nil:
		return member.With("", journal.Replaced)
	case ofGuest:
		return member.With(r.UserID, journal.Counted)
	case r.ReleasedAt != nil:
		return member.With(r.IdempotencyKey, journal.Replaced)
	}
	return member.With(r.IdempotencyKey, journal.Counted)
}

func (r *ClaimRow) memberID() journal.MemberID {
	return journal.MemberID{Entity: r.CouponID, Voter: journal.Voter{ID: r.UserID}}
}

func (r *ClaimRow) guestMemberID() journal.MemberID {
	return journal.MemberID{Entity: r.CouponID, Voter: journal.Voter{ID: *r.GuestID, Guest: true}}
}

// memberIDs returns the members that have the claim among their records.
func (r *ClaimRow) memberIDs() []journal.MemberID {
	if r.GuestID == nil {
		return []journal.MemberID{r.memberID()}
	}
	return []journal.MemberID{r.memberID(), r.guestMemberID()}
}
