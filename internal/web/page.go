package web

import (
	"bytes"
	"embed"
	"html/template"
	"net"
	"net/http"
	"sync/atomic"
)

//go:embed templates
var templates embed.FS

// view is what a template may show.
type view struct {
	Name      string
	SignInURL string
	// Listener and LocalOrigin tell a page that was opened as localhost how phones can get to its server.
	Listener    *net.TCPAddr
	LocalOrigin string
	Site        Look
}

// Colours is safe to put in the page as it is, since it is made of numbers.
func (v view) Colours() template.CSS { return template.CSS(v.Site.stylesheet()) } //nolint:gosec // See above.

// rendered is a page as it looks to all who get the same view.
type rendered struct {
	view
	*file
	contentPolicy string
}

func (c Config) page(name string, allowed policy) http.HandlerFunc {
	var last atomic.Pointer[rendered]
	return func(w http.ResponseWriter, r *http.Request) {
		wanted := view{Name: name, SignInURL: c.SignInURL, Listener: c.Address, Site: c.Look()}
		// The page is the same for everyone, except on the server's own machine, for the two pages that make QR codes.
		if name == "scoreboard" || name == "admin" {
			wanted.LocalOrigin = localOrigin(c.Address, r)
		}
		page := last.Load()
		if page == nil || page.view != wanted {
			content, err := render(wanted)
			if err != nil {
				reportBrokenSource(w, err)
				return
			}
			page = &rendered{view: wanted, file: content, contentPolicy: allowed.withLook(wanted.Site).String()}
			last.Store(page)
		}
		w.Header().Set("Content-Security-Policy", page.contentPolicy)
		// An unlisted poll's id is in the path, and a picture's host must not learn it.
		w.Header().Set("Referrer-Policy", "strict-origin")
		page.serve(w, r, alwaysRevalidate)
	}
}

func render(data view) (*file, error) {
	page, err := template.New("layout.html").Funcs(template.FuncMap{"asset": assetPath, "translations": staticMessage}).
		ParseFS(templates, "templates/layout.html", "templates/"+data.Name+"*.html")
	if err != nil {
		return nil, err
	}
	var content bytes.Buffer
	err = page.Execute(&content, data)
	return newFile(data.Name+".html", content.Bytes()), err
}
