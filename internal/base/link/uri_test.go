package link

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAURIHasOnlyWhatItsRFCAllows(t *testing.T) {
	for link, uri := range map[string]string{
		"https://example.com/a%20b?c=d&e=f+g#/h": "https://example.com/a%20b?c=d&e=f+g#/h",
		"https://example.com/a|b^?c[]={d}`":      "https://example.com/a%7Cb%5E?c%5B%5D=%7Bd%7D%60",
		"https://example.com/100%?a=5%#b#c%":     "https://example.com/100%25?a=5%25#b%23c%25",
		"HTTP://Bücher.example/é":                "http://xn--bcher-kva.example/%C3%A9",
		"http://[::1]:8080/[a]":                  "http://[::1]:8080/%5Ba%5D",
	} {
		assert.Equal(t, uri, URI(link))
	}
}
