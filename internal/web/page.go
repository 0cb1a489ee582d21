package web

import (
	"bytes"
	"embed"
	"html/template"
	"net/http"
	"sync"
)

//go:embed templates
var templates embed.FS

// view is what a template may show.
type view struct {
	Name      string
	SignInURL string
	Reach     reach
}

func (c Config) page(name string, allowed policy) http.HandlerFunc {
	contentPolicy := allowed.String()
	renderFor := func(localOrigin string) (*file, error) {
		return render(view{Name: name, SignInURL: c.SignInURL, Reach: reach{listener: c.Address, LocalOrigin: localOrigin}})
	}
	// The page is the same for everyone, except on the server's own machine, for the two pages that make QR codes.
	cached := sync.OnceValues(func() (*file, error) { return renderFor("") })
	return func(w http.ResponseWriter, r *http.Request) {
		page, err := cached()
		if name == "scoreboard" || name == "admin" {
			if origin := localOrigin(c.Address, r); origin != "" {
				page, err = renderFor(origin)
			}
		}
		if err != nil {
			reportBrokenSource(w, err)
			return
		}
		w.Header().Set("Content-Security-Policy", contentPolicy)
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
