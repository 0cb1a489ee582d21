package model

import (
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/feature/pass"
)

// The schema's passes.
type (
	PassConnection = page.Connection[*pass.Pass]
	PassEdge       = page.Edge[*pass.Pass]
)
