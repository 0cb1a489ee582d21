package roll

import (
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/store"
)

// Version is a list of members that never changes, so a server can cache it by its id.
type Version struct {
	ID string
	// RollID is nil for a poll's own list of voters.
	RollID  *string
	Members Members `gorm:"serializer:json"`
}

func (Version) TableName() string { return "roll_versions" }

// StoreVersion returns the id of a new version.
func StoreVersion(tx *gorm.DB, rollID *string, members Members) (*string, error) {
	version := &Version{ID: random.ID(), RollID: rollID, Members: append(Members{}, members...)}
	return &version.ID, tx.Create(version).Error
}

// FindVersion returns the zero value if the id is nil or names none.
func FindVersion(db *gorm.DB, id *string) (version Version, err error) {
	if id != nil {
		err = db.Find(&version, "id = ?", *id).Error
	}
	return version, err
}

// PresentVersion returns the zero value for a roll that is missing or removed.
func PresentVersion(db *gorm.DB, rollID string) (version Version, err error) {
	err = db.Find(&version, "id = (SELECT version_id FROM rolls WHERE id = ?)", rollID).Error
	return version, err
}

const isUnused = `NOT EXISTS (SELECT 1 FROM rolls WHERE version_id = roll_versions.id)
	AND NOT EXISTS (SELECT 1 FROM polls WHERE voter_list_id = roll_versions.id)`

// DropIfUnused is the step that deletes a version if no roll and no poll names it. It must run under the polls' lock on edits.
func DropIfUnused(id *string) store.Step {
	return store.Exec("DELETE FROM roll_versions WHERE id = ? AND "+isUnused, id)
}

// VersionsNaming returns the ids of the versions that have a user as a member or a proxy. It scans them all.
func VersionsNaming(db *gorm.DB, userID string) (ids []string, err error) {
	err = db.Model(&Version{}).Where("EXISTS (SELECT 1 FROM "+store.ByDialect(db, "json_array_elements(members::json)", "json_each(members)")+
		" WHERE ? IN (value ->> 'userId', value ->> 'proxyId'))", userID).Pluck("id", &ids).Error
	return ids, err
}
