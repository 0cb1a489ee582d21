package web

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnyAccentCanBeReadOnEveryBackground(t *testing.T) {
	assert.InDelta(t, 4.54, contrast(colour{0x76, 0x76, 0x76}, colour{255, 255, 255}), 0.01, "WCAG's palest grey on white")
	for i := range 16 * 16 * 16 {
		chosen := colour{float64(i / 256 * 17), float64(i / 16 % 16 * 17), float64(i % 16 * 17)}
		for _, each := range themes {
			accent, wash := each.fit(chosen)
			for _, background := range []colour{each.card, each.sunken, wash} {
				require.GreaterOrEqual(t, contrast(accent, background), 4.5, "%s in the %s theme", chosen, each.name)
			}
		}
	}
}

func TestAnAccentThatCanBeReadStaysAsItIs(t *testing.T) {
	assert.Contains(t, Look{Accent: "#0a4f7d"}.stylesheet(), "--light-accent:#0a4f7d;")
	assert.Contains(t, Look{Accent: "#ffd400"}.stylesheet(), "--dark-accent:#ffd400;")
	assert.Empty(t, Look{}.stylesheet())
}
