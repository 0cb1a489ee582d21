package apitest

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/testkit"
)

func TestAServerAnswersOnItsPaths(t *testing.T) {
	testkit.Each(t, func(t *testing.T, site *testkit.Site) {
		server := site.Start()
		for _, path := range []string{"/healthz", "/readyz", "/playground"} {
			assert.Equal(t, http.StatusOK, server.Fetch(path).Status, path)
		}
	})
}
