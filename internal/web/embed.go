package web

import "net/http"

// originRefused stands in for the script on a site that is not allowed. The script's own requests could not
// say why they fail, since a browser shows a page nothing of a reply to another origin.
var originRefused = newFile("refused.js", []byte(
	"console.error(`Ovation: add this page's origin, ${location.origin}, to the server's OVATION_ALLOWED_ORIGINS.`);\n"))

// serveEmbed serves the script that puts buttons, lists and ballots on another site's page.
func (c Config) serveEmbed(w http.ResponseWriter, r *http.Request) {
	script, err := findAsset("embed.js")
	if err != nil {
		reportBrokenSource(w, err)
		return
	}
	if !c.CheckOrigin(r) {
		script = originRefused
	}
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.Header().Add("Vary", "Origin")
	script.serve(w, r, alwaysRevalidate)
}
