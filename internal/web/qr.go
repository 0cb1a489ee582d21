package web

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/yeqown/go-qrcode/v2"

	"github.com/ovation/ovation/internal/base/share"
)

const (
	qrCodeFile    = "/qr.svg"
	maxBallotLink = 400
	// quietZone is the blank margin, in modules, that the standard asks for.
	quietZone = 4
)

// serveQRCode draws the link to a poll's or a show's ballot. The page names the origin, which a proxy
// hides from the server.
func (c Config) serveQRCode(w http.ResponseWriter, r *http.Request) {
	origin, err := url.Parse(r.URL.Query().Get("origin"))
	if err != nil || origin.Host == "" || (origin.Scheme != "http" && origin.Scheme != "https") {
		http.Error(w, "origin must be like https://vote.example.com", http.StatusBadRequest)
		return
	}
	link := (&url.URL{Scheme: origin.Scheme, Host: origin.Host, Path: strings.TrimSuffix(r.URL.Path, qrCodeFile)}).String()
	if len(link) > maxBallotLink {
		http.Error(w, fmt.Sprintf("the ballot's link is longer than %d bytes", maxBallotLink), http.StatusBadRequest)
		return
	}
	work, err := c.Scheduler.Begin(r.Context(), share.Costly, share.MaxLightWeight)
	if err != nil {
		http.Error(w, err.Error(), http.StatusTooManyRequests)
		return
	}
	var picture svg
	code, err := qrcode.NewWith(link, qrcode.WithErrorCorrectionLevel(qrcode.ErrorCorrectionMedium))
	if err == nil {
		err = code.Save(&picture)
	}
	if work.Done(); err != nil {
		http.Error(w, "cannot draw the QR code", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "image/svg+xml")
	w.Header().Set("Cache-Control", "max-age=86400")
	_, _ = picture.WriteTo(w)
}

// svg is a qrcode.Writer.
type svg struct{ bytes.Buffer }

func (s *svg) Write(matrix qrcode.Matrix) error {
	fmt.Fprintf(&s.Buffer, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %[1]d %[1]d" shape-rendering="crispEdges">`+
		`<rect width="100%%" height="100%%" fill="#fff"/><path d="`, matrix.Width()+2*quietZone)
	matrix.Iterate(qrcode.IterDirection_ROW, func(x, y int, module qrcode.QRValue) {
		if module.IsSet() {
			fmt.Fprintf(&s.Buffer, "M%d %dh1v1h-1z", x+quietZone, y+quietZone)
		}
	})
	_, err := s.WriteString(`"/></svg>`)
	return err
}

func (s *svg) Close() error { return nil }
