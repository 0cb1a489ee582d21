package journal

import (
	"crypto/sha256"
	"encoding/base64"
)

// Voter is a user or a guest.
type Voter struct {
	ID    string
	Guest bool
}

// AppendText gives the voter's name among an entity's participants: "g" or "u", and then the id.
func (v Voter) AppendText(text []byte) ([]byte, error) {
	if v.Guest {
		return append(append(text, 'g'), v.ID...), nil
	}
	return append(append(text, 'u'), v.ID...), nil
}

// UnmarshalText undoes AppendText.
func (v *Voter) UnmarshalText(name []byte) error {
	*v = Voter{ID: string(name[1:]), Guest: name[0] == 'g'}
	return nil
}

// ParticipantID is one voter in one entity. In SQL its columns are entity, voter_id and voter_guest.
type ParticipantID struct {
	Entity string
	Voter  Voter `gorm:"embedded;embeddedPrefix:voter_"`
}

// Participant is what the rules need of a voter's records in one entity. The zero value has none.
type Participant struct {
	// Spent counts the records that use up the voter's allowance, and Counted those of them that are not voided.
	Spent   int `json:"spent"`
	Counted int `json:"counted"`
	// Keys has the digest of each record's key, followed by a space, in any order. A record that does not count has a
	// mark before its digest, or the mark alone if it has no key.
	Keys string `json:"keys"`
}

// Mark says what has become of a record.
type Mark string

// The marks, which participants.lua knows too.
const (
	Counted Mark = ""
	Voided  Mark = "!"
	// Replaced is for a record that has given up its place in the allowance: a changed ballot or a released claim. Its key stays used.
	Replaced Mark = "<"
)

// With returns the participant with one more record.
func (m Participant) With(key string, mark Mark) Participant {
	if mark != Replaced {
		m.Spent++
	}
	if mark == Counted {
		m.Counted++
	}
	if word := string(mark) + Digest(key); word != "" {
		m.Keys += word + " "
	}
	return m
}

// Digest stands for a key in Redis, in 11 letters however long the key. It is compared only with
// the same voter's other keys, and a match is checked against SQL.
func Digest(key string) string {
	if key == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(key))
	return base64.RawURLEncoding.EncodeToString(sum[:8])
}
