package web

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
)

// languages has each language's files, whose names begin with its tag: en.json, and en.admin.json for the console.
// They have a section of messages for each page, and some that pages share.
//
//go:embed languages
var languages embed.FS

// sharedSections names what each page needs besides its own section.
var sharedSections = map[string][]string{
	"ballot":     {"common"},
	"scoreboard": {"common", "outcome"},
	"playground": {"common"},
	"home":       {"common", "coupons", "forms"},
	"admin":      {"common", "coupons", "forms", "outcome"},
	// The ballot's extras add their messages to its own.
	"coupons":   {},
	"meeting":   {"outcome"},
	"questions": {},
	// Another site's page loads embed, and a page in that site's frame loads frame.
	"embed": {},
	"frame": {},
	"guest": {"common", "home"},
}

type messages map[string]json.RawMessage

// translationsOf returns one page's messages in every language, as JSON, so that a phone does not load the console's.
// All languages go into the page's script: only the browser knows which one its user chose, and a file
// for that one would cost a phone another round trip before it could show anything.
func translationsOf(page string) ([]byte, error) {
	byTag, err := readLanguages()
	if err != nil {
		return nil, err
	}
	translations := map[string]messages{}
	for tag, sections := range byTag {
		translations[tag] = messages{}
		for _, section := range append(sharedSections[page], page) {
			maps.Copy(translations[tag], sections[section])
		}
	}
	return json.Marshal(translations)
}

// staticMessage returns a message of the section "static", which goes into a page's HTML, by each language's tag.
func staticMessage(key string) (map[string]string, error) {
	byTag, err := readLanguages()
	texts := map[string]string{}
	for tag, sections := range byTag {
		var text string
		err = errors.Join(err, json.Unmarshal(sections["static"][key], &text))
		texts[tag] = text
	}
	return texts, err
}

// readLanguages returns each language's sections, by its tag.
func readLanguages() (map[string]map[string]messages, error) {
	files, err := languages.ReadDir("languages")
	if err != nil {
		return nil, err
	}
	byTag := map[string]map[string]messages{}
	for _, file := range files {
		tag, _, _ := strings.Cut(file.Name(), ".")
		sections := byTag[tag]
		content, err := languages.ReadFile("languages/" + file.Name())
		if err == nil {
			err = json.Unmarshal(content, &sections)
		}
		if err != nil {
			return nil, fmt.Errorf("the language file %s: %w", file.Name(), err)
		}
		byTag[tag] = sections
	}
	return byTag, nil
}
