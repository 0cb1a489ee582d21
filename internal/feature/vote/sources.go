package vote

import (
	"context"
	"net/netip"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/store"
)

// networkOfAddress cuts a stored address of 16 bytes to its network: 15 bytes are an IPv4 /24, and 6 are an IPv6 /48.
const networkOfAddress = "substr(address, 1, CASE WHEN address >= ? AND address <= ? THEN 15 ELSE 6 END)"

var lowestIPv4, highestIPv4, _ = networkEnds("0.0.0.0/0")

// Source is the matching votes from one network.
type Source struct {
	Prefix        []byte
	Votes, Voters int
}

// Network returns the network as a CIDR range.
func (s *Source) Network() string {
	var full [16]byte
	copy(full[:], s.Prefix)
	address := netip.AddrFrom16(full).Unmap()
	if address.Is4() {
		return netip.PrefixFrom(address, 24).String()
	}
	return netip.PrefixFrom(address, 48).String()
}

// Sources returns the networks that sent the most matching votes. Erased addresses are in none.
func Sources(ctx context.Context, sql *store.SQL, filter Filter, first int) ([]*Source, error) {
	if err := page.CheckFirst(first); err != nil {
		return nil, err
	}
	search, err := filter.checkFor(ctx, sql, false)
	if err != nil {
		return nil, err
	}
	// A replacement from elsewhere would name a network that lies outside the search.
	search.followsReplacements = search.followsReplacements && search.Network == nil
	var sources []*Source
	err = sql.Snapshot(ctx, func(db *gorm.DB) error {
		votes := search.Matching(db).Where("address IS NOT NULL").
			Select(networkOfAddress+" AS prefix, voter_id, guest, slot", lowestIPv4, highestIPv4)
		// A vote in slot 0 is its voter's only one in its target. Where all of a network's votes are, as in most polls, there are
		// as many voters as votes. Only the other networks need the slower count of distinct voters.
		if err := db.Raw(`SELECT prefix, COUNT(*) AS votes, COUNT(*) FILTER (WHERE slot = 0 AND NOT ?) AS voters FROM (?) AS matching
			GROUP BY prefix ORDER BY votes DESC, prefix LIMIT ?`, search.everywhere, votes, first).Scan(&sources).Error; err != nil {
			return err
		}
		return countDistinctVoters(db, votes, sources)
	})
	return sources, err
}

func countDistinctVoters(db, votes *gorm.DB, sources []*Source) error {
	var prefixes []any
	unsure := map[string]*Source{}
	for _, source := range sources {
		if source.Voters != source.Votes {
			prefixes, unsure[string(source.Prefix)] = append(prefixes, source.Prefix), source
		}
	}
	if len(unsure) == 0 {
		return nil
	}
	var counted []Source
	err := db.Raw(`SELECT prefix, COUNT(*) AS voters FROM (SELECT DISTINCT prefix, voter_id, guest FROM (?) AS matching
		WHERE prefix IN ?) AS each_voter GROUP BY prefix`, votes, prefixes).Scan(&counted).Error
	for _, source := range counted {
		unsure[string(source.Prefix)].Voters = source.Voters
	}
	return err
}
