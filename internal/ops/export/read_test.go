package export

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEveryShortTextComesBackFromItsGuard(t *testing.T) {
	texts := []string{""}
	for i := 0; len(texts[i]) < 5; i++ {
		for _, sign := range "'=;\n \"a" {
			texts = append(texts, texts[i]+string(sign))
		}
	}
	for _, text := range texts {
		if !assert.Equal(t, text, Unguarded(asText(text))) {
			return
		}
	}
}
