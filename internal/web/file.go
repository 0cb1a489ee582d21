package web

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/gzip"
)

const (
	cacheForever     = "public, max-age=31536000, immutable"
	alwaysRevalidate = "no-cache"
)

// contentTypes is used instead of package mime, which reads the machine's own table and so may name a script wrongly.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".txt":  "text/plain; charset=utf-8",
	".map":  "application/json",
	".svg":  "image/svg+xml",
}

// file is a fixed reply. It is compressed once, where a middleware would compress it again for each phone in a hall.
type file struct {
	contentType string
	content     []byte
	hash        string
	// gzipped is the only compressed form: over plain http, as in a hall, browsers accept neither Brotli nor zstd.
	gzipped func() []byte
}

func newFile(name string, content []byte) *file {
	return &file{
		contentType: contentTypes[path.Ext(name)],
		content:     content,
		hash:        fmt.Sprintf("%.8x", sha256.Sum256(content)),
		gzipped:     sync.OnceValue(func() []byte { return compress(content) }),
	}
}

func compress(content []byte) []byte {
	var compressed bytes.Buffer
	// The level is a valid one, and a buffer takes every write.
	writer, _ := gzip.NewWriterLevel(&compressed, gzip.BestCompression)
	_, _ = writer.Write(content)
	_ = writer.Close()
	return compressed.Bytes()
}

func (f *file) serve(w http.ResponseWriter, r *http.Request, caching string) {
	header := w.Header()
	content, tag := f.content, f.hash
	if acceptsGzip(r) {
		content, tag = f.gzipped(), tag+"-gzip"
		header.Set("Content-Encoding", "gzip")
	}
	header.Set("Content-Type", f.contentType)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", caching)
	header.Add("Vary", "Accept-Encoding")
	header.Set("ETag", `"`+tag+`"`)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}

// acceptsGzip reports whether the request lists gzip, and not with the weight 0, which refuses it.
func acceptsGzip(r *http.Request) bool {
	for offer := range strings.SplitSeq(strings.ToLower(r.Header.Get("Accept-Encoding")), ",") {
		coding, weight, _ := strings.Cut(strings.ReplaceAll(offer, " ", ""), ";q=")
		if coding == "gzip" {
			value, err := strconv.ParseFloat(weight, 64)
			return err != nil || value > 0
		}
	}
	return false
}
