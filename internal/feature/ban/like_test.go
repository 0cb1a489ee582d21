package ban

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAProvidersPrefixIsDropped(t *testing.T) {
	for id, want := range map[string]string{"ann": "ann", "guest:ann": "ann", "auth0|1043": "1043", "a:b|c": "c", "ann:": "ann:"} {
		assert.Equal(t, want, withoutPrefix(id))
	}
}

func TestAPatternEscapesWildcardsAndMatchesAnyLetterThatHasTwoCases(t *testing.T) {
	for text, want := range map[string]string{"Ann": "ann", `5%_\`: `5\%\_\\`, "Zoë": "zo_", "张伟": "张伟"} {
		assert.Equal(t, want, likeInAnyCase(text))
	}
}
