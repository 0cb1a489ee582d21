package document

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/ovation/ovation/internal/base/fault"
)

const (
	maxCachedDocuments = 500
	// A token takes up to 200 bytes once it is parsed, so this is 20 MB at most.
	maxCachedTokens = 100_000
	// MaxCachedBytes is the longest text that stays in memory after its request.
	MaxCachedBytes = 16 << 10

	// CodeNotPersisted tells a client to send the text along with its hash.
	CodeNotPersisted = "PERSISTED_QUERY_NOT_FOUND"
)

// Catalog parses documents for one schema and caches the recent ones.
type Catalog struct {
	schema       *ast.Schema
	byText       *lru.Cache[string, *Document]
	cachedTokens atomic.Int64
	textsByHash  *lru.Cache[string, string]
}

// NewCatalog returns an empty Catalog.
func NewCatalog(schema *ast.Schema) *Catalog {
	c := &Catalog{schema: schema}
	// Only a size below one is an error.
	c.byText, _ = lru.NewWithEvict(maxCachedDocuments, func(_ string, doc *Document) { c.cachedTokens.Add(-int64(doc.Tokens)) })
	c.textsByHash, _ = lru.New[string, string](maxCachedDocuments)
	return c
}

// Cached returns the document if Parse has cached it.
func (c *Catalog) Cached(text string) (doc *Document, found bool) { return c.byText.Get(text) }

func (c *Catalog) cache(doc *Document) {
	if found, _ := c.byText.ContainsOrAdd(doc.Text, doc); !found {
		for c.cachedTokens.Add(int64(doc.Tokens)); c.cachedTokens.Load() > maxCachedTokens; {
			c.byText.RemoveOldest()
		}
	}
}

// PersistedQuery is a request's extension for automatic persisted queries.
type PersistedQuery struct {
	Version int    `json:"version"`
	Hash    string `json:"sha256Hash"`
}

// TextOf returns the text that a request has sent, and remembers its hash. Without one, it returns the text sent earlier with that hash.
func (c *Catalog) TextOf(query *PersistedQuery, sent string) (string, error) {
	hash := strings.ToLower(query.Hash)
	switch {
	case query.Version != 1:
		return "", fault.New(fault.BadUserInput, "persistedQuery.version must be 1")
	case sent == "":
		if earlier, found := c.textsByHash.Get(hash); found {
			return earlier, nil
		}
		return "", coded(CodeNotPersisted, gqlerror.Errorf("PersistedQueryNotFound"))
	case hash != hex.EncodeToString(new(sha256.Sum256([]byte(sent)))[:]):
		return "", fault.New(fault.BadUserInput, "persistedQuery.sha256Hash is not the SHA-256 of the query")
	case len(sent) <= MaxCachedBytes:
		c.textsByHash.Add(hash, sent)
	}
	return sent, nil
}
