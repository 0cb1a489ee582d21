package web

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
)

const licenceName = "graphql-ws.txt"

// builders has a function for each stem of a file name: "ballot" makes ballot.js and ballot.css. Each runs once,
// when one of its files is first needed, so that bundling does not slow the server's start or the other commands.
var builders = func() map[string]builder {
	all := map[string]builder{
		"logo":       copyOf("assets/logo.svg", "logo.svg"),
		"graphql-ws": copyOf("assets/third_party/graphql-ws/LICENSE.md", licenceName),
		"papaparse":  copyOf("assets/third_party/papaparse/LICENSE", "papaparse.txt"),
		"uqr":        copyOf("assets/third_party/uqr/LICENSE", "uqr.txt"),
	}
	for page := range sharedSections {
		all[page] = sync.OnceValues(func() (map[string]*file, error) { return bundle(page) })
	}
	return all
}()

type builder func() (map[string]*file, error)

func copyOf(source, name string) builder {
	return sync.OnceValues(func() (map[string]*file, error) {
		content, err := assets.ReadFile(source)
		return map[string]*file{name: newFile(name, content)}, err
	})
}

// findAsset returns nil if there is no file of that name.
func findAsset(name string) (*file, error) {
	stem, _, _ := strings.Cut(name, ".")
	build, known := builders[stem]
	if !known {
		return nil, nil
	}
	files, err := build()
	return files[name], err
}

// assetPath returns a path that changes whenever the file's content does.
func assetPath(name string) (string, error) {
	asset, err := findAsset(name)
	if err != nil {
		return "", err
	}
	if asset == nil {
		return "", fmt.Errorf("there is no asset %s", name)
	}
	return "/assets/" + asset.hash + "/" + name, nil
}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	asset, err := findAsset(r.PathValue("name"))
	switch {
	case err != nil:
		reportBrokenSource(w, err)
	case asset == nil:
		http.NotFound(w, r)
	case asset.hash == r.PathValue("hash"):
		asset.serve(w, r, cacheForever)
	default:
		// During an upgrade, a page from a newer or older server may ask this one for a file that it does not have.
		// It gets this version's file, which is better than none, but must not cache it under the other version's hash.
		asset.serve(w, r, alwaysRevalidate)
	}
}

// reportBrokenSource shows a mistake in a page's source to whoever is editing it. The sources are public.
func reportBrokenSource(w http.ResponseWriter, err error) {
	http.Error(w, "cannot build the page: "+err.Error(), http.StatusInternalServerError)
}
