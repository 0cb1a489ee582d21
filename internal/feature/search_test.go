package feature

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestASearchIgnoresLetterCaseInEveryScript(t *testing.T) {
	for stored, typed := range map[string]string{
		"Best Song": "BEST song", "Straße": "STRASSE", "ΟΔΟΣ": "οδος", "İstanbul": "istanbul", "ırmak": "IRMAK", "caf\u00e9": "CAFE\u0301",
	} {
		assert.Equal(t, searchable(stored), searchable(typed))
	}
	assert.NotEqual(t, searchable("song"), searchable("sung"))
}
