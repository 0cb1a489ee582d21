package store

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// parseURL quotes nothing in its error. It also refuses a URL that an unescaped password has cut
// short, since a later message would show part of that password as a host or a database.
func parseURL(address string) (*url.URL, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Opaque != "" {
		return nil, errNotURL
	}
	firstOption, _, _ := strings.Cut(parsed.RawQuery, "=")
	if parsed.Fragment != "" || strings.Contains(parsed.Path+firstOption, "@") {
		return nil, errNotURL
	}
	return parsed, nil
}

var errNotURL = errors.New("is not a URL (in a password, percent-encode characters such as / ? # and %)")

// unusable passes on a driver's complaint, unless it might quote part of a password given as an option.
func unusable(parsed *url.URL, complaint string) error {
	if strings.Contains(parsed.RawQuery, "password") {
		return errors.New("has an unknown or malformed option")
	}
	return fmt.Errorf("cannot be used (%s)", complaint)
}
