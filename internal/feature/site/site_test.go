package site

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/base/field"
)

func TestAColourHasOneSpelling(t *testing.T) {
	for _, typed := range []string{"#00aa44", "00AA44", " #00aA44\r\n", "#0a4", "0A4"} {
		site := unchanged()
		require.NoError(t, site.update(field.Input{"accent": typed}), typed)
		assert.Equal(t, "#00aa44", *site.Accent, typed)
	}
	for _, typed := range []string{"green", "red", "#00aa4", "#00aa44ff", "#00aa44;}", "rgb(0,0,0)", "##0a4"} {
		assert.ErrorContains(t, unchanged().update(field.Input{"accent": typed}), "such as #0a7d4f", typed)
	}
}
