package link

import (
	"net/url"
	"regexp"
	"strings"
)

// escapeOrForbidden matches an escape, or a character that browsers leave as it is after the host although RFC 3986 forbids it there.
var escapeOrForbidden = regexp.MustCompile(`%[[:xdigit:]]{2}|[^\w.~!$&'()*+,;=:@/?-]`)

// URI spells a link that Read has passed by RFC 3986, for formats that take nothing else. It leads to the same page.
func URI(link string) string {
	parsed, err := browser.Parse(link)
	if err != nil {
		return link
	}
	site := parsed.Protocol() + "//" + parsed.Host()
	parts := strings.SplitN(strings.TrimPrefix(parsed.String(), site), "#", 2)
	for i, part := range parts {
		parts[i] = escapeOrForbidden.ReplaceAllStringFunc(part, func(found string) string {
			if len(found) > 1 {
				return found
			}
			return url.QueryEscape(found)
		})
	}
	return site + strings.Join(parts, "#")
}
