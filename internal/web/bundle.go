package web

import (
	"embed"
	"errors"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

//go:embed assets
var assets embed.FS

const (
	// translationsModule has no source file. assets/lib/translations.d.ts describes it.
	translationsModule = "assets/lib/translations.js"
	// embedStyle goes into its script as text, since each element on another site's page needs its own copy.
	embedStyle = "assets/embed/style.css"

	licenceNotice = "/*! Includes graphql-ws, whose licence is at /assets/" + licenceName + " */"
	consoleNotice = "/*! Includes Papa Parse and uqr, whose licences are at /assets/papaparse.txt and /assets/uqr.txt */"
)

// oldestBrowsers are those of older iPhones, and of vMix 26 and OBS 30. esbuild rewrites newer syntax for them,
// and check-browsers.js finds the functions and styles that they lack.
var oldestBrowsers = []esbuild.Engine{{Name: esbuild.EngineChrome, Version: "103"}, {Name: esbuild.EngineSafari, Version: "15.4"}}

// bundle minifies a page's main.js and main.css, with all that they import, into one script and one stylesheet.
// It returns those and their source maps by name, such as ballot.js and ballot.js.map.
func bundle(page string) (map[string]*file, error) {
	notices := licenceNotice
	if page == "admin" {
		notices += consoleNotice
	}
	entries := []esbuild.EntryPoint{{InputPath: "assets/" + page + "/main.js", OutputPath: page}}
	if page != "embed" {
		entries = append(entries, esbuild.EntryPoint{InputPath: "assets/" + page + "/main.css", OutputPath: page})
	}
	result := esbuild.Build(esbuild.BuildOptions{
		EntryPointsAdvanced: entries,
		Plugins:             []esbuild.Plugin{embeddedSources(page)},
		Bundle:              true,
		Format:              esbuild.FormatESModule,
		Engines:             oldestBrowsers,
		Charset:             esbuild.CharsetUTF8,
		MinifyWhitespace:    true,
		MinifyIdentifiers:   true,
		MinifySyntax:        true,
		Sourcemap:           esbuild.SourceMapLinked,
		Banner:              map[string]string{"js": notices},
		// esbuild needs a folder to name its output by. Nothing is written there.
		Outdir: "assets",
	})
	if len(result.Errors) > 0 {
		return nil, errors.New(strings.Join(esbuild.FormatMessages(result.Errors, esbuild.FormatMessagesOptions{}), ""))
	}
	files := map[string]*file{}
	for _, output := range result.OutputFiles {
		name := filepath.Base(output.Path)
		files[name] = newFile(name, output.Contents)
	}
	return files, nil
}

// extras are the scripts that a ballot loads on demand. They borrow its copy of each module that holdsState: see assets/ballot/extras.js.
var (
	extras     = []string{"coupons", "meeting", "questions"}
	holdsState = regexp.MustCompile(`/(lib/(action|api|clock|language|list|live|messages|sentences|session|storage)|parts/account|ballot/guest)\.js$`)
)

// embeddedSources makes esbuild read the files in the program, and none from the disk.
func embeddedSources(page string) esbuild.Plugin {
	return esbuild.Plugin{Name: "embedded", Setup: func(build esbuild.PluginBuild) {
		build.OnResolve(esbuild.OnResolveOptions{Filter: ".*"}, func(wanted esbuild.OnResolveArgs) (esbuild.OnResolveResult, error) {
			name := path.Join(path.Dir(wanted.Importer), wanted.Path)
			if slices.Contains(extras, page) && holdsState.MatchString(name) {
				name = "assets/ballot/borrowed.js"
			}
			return esbuild.OnResolveResult{Namespace: "ovation", Path: name}, nil
		})
		build.OnLoad(esbuild.OnLoadOptions{Filter: ".*"}, func(wanted esbuild.OnLoadArgs) (esbuild.OnLoadResult, error) {
			content, loader, err := readSource(page, wanted.Path)
			return esbuild.OnLoadResult{Contents: new(string(content)), Loader: loader}, err
		})
	}}
}

func readSource(page, name string) ([]byte, esbuild.Loader, error) {
	if name == translationsModule {
		content, err := translationsOf(page)
		return content, esbuild.LoaderJSON, err
	}
	content, err := assets.ReadFile(name)
	if name == embedStyle {
		return content, esbuild.LoaderText, err
	}
	// The default loader goes by the file's extension.
	return content, esbuild.LoaderDefault, err
}
