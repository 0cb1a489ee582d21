package erasure

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyTheChosenTextsOfADetailChange(t *testing.T) {
	rewrite := details("true", func(field, text string) string {
		if text == "ann" && field != "title" {
			return `"gone"`
		}
		return text
	}).New
	for detail, want := range map[string]string{
		`{"z": 1.50, "userId": "ann", "a":"\u00e9"}`:       `{"z": 1.50, "userId": "\"gone\"", "a":"\u00e9"}`,
		`{"voterIds":["bob","\u0061nn"],"title":"ann"}`:    `{"voterIds":["bob","\"gone\""],"title":"ann"}`,
		`{"filter":{"ann":"annie","poster":"ann"},"n":[]}`: `{"filter":{"ann":"annie","poster":"\"gone\""},"n":[]}`,
		`null`: `null`,
	} {
		assert.Equal(t, want, rewrite(detail))
	}
}
