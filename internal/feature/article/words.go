package article

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/feature/board"
)

// Go makes the words for both databases, since neither knows every script's letter case or splits Chinese.
// They are stored, so a change here needs a migration that makes them again.

// maxWordLength keeps a word within what PostgreSQL can index. A longer one is found by its beginning.
const maxWordLength = 64

var (
	// unspaced are the scripts that put no space between words, or between a word and its particles.
	unspaced = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar}
	// accented are the scripts whose marks people leave out when they type. In others, such as Devanagari, a mark is a vowel.
	accented = []*unicode.RangeTable{unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Arabic, unicode.Hebrew}
	// Unicode does not split these letters into a base and an accent.
	plainLetters = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ħ", "h", "ı", "i", "æ", "ae", "œ", "oe")
	// A space keeps a symbol such as ™ from joining the word before it, as it would once it is spelled in letters.
	symbol = regexp.MustCompile(`\p{So}`)
)

// fold gives a text one letter case and one width, and drops its accents and whatever does not show.
func fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return strings.ToLower(text)
	}
	var base rune
	return norm.NFC.String(plainLetters.Replace(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Variation_Selector, unicode.Join_Control) || unicode.IsMark(r) && unicode.In(base, accented...) {
			return -1
		} else if !unicode.IsMark(r) {
			base = r
		}
		return r
	}, cases.Fold().String(norm.NFKD.String(input.Appearance(symbol.ReplaceAllString(text, " $0")))))))
}

// wordsOf returns each of a text's words once, sorted. An emoji is a word. A run of an unspaced script gives each pair of neighbours,
// so that any part of it is found. For a search of one such character, a stored text also gives each of them alone.
func wordsOf(text string, stored bool) []string {
	var words []string
	var run []rune
	var inPairs bool
	endRun := func() {
		if !inPairs && len(run) > 0 {
			words = append(words, string(run[:min(len(run), maxWordLength)]))
		}
		for i := 0; inPairs && i < len(run); i++ {
			if stored || len(run) == 1 {
				words = append(words, string(run[i]))
			}
			if i > 0 {
				words = append(words, string(run[i-1:i+1]))
			}
		}
		run = run[:0]
	}
	for _, r := range fold(text) {
		if !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) {
			if endRun(); unicode.Is(unicode.So, r) {
				words = append(words, string(r))
			}
			continue
		}
		// Japanese's mark of a long vowel belongs to no one script.
		if pairs := r > unicode.MaxLatin1 && (r == 'ー' || unicode.In(r, unspaced...)); pairs != inPairs {
			endRun()
			inPairs = pairs
		}
		run = append(run, r)
	}
	endRun()
	slices.Sort(words)
	return slices.Compact(words)
}

// onBoard joins words by spaces, each with its board's prefix. So a word that is common elsewhere costs a small board nothing.
func onBoard(ids board.IDRange, words []string) string {
	if ids == 0 || len(words) == 0 {
		return strings.Join(words, " ")
	}
	prefix := strconv.FormatInt(int64(ids), 10) + "_"
	return prefix + strings.Join(words, " "+prefix)
}
