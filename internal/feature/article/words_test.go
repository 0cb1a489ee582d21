package article

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func finds(typed, stored string) bool {
	have, want := wordsOf(stored, true), wordsOf(typed, false)
	return len(want) > 0 && !slices.ContainsFunc(want, func(word string) bool { return !slices.Contains(have, word) })
}

func TestASearchFindsWordsHoweverTheyAreTyped(t *testing.T) {
	long := strings.Repeat("a", 3000)
	for stored, searches := range map[string][]string{
		"Dark mode, please!":         {"MODE dark", " dark\n", "ｄａｒｋ", "da\u00adrk"},
		"Crème brûlée in Łódź":       {"creme BRULEE", "cre\u0300me", "lodz"},
		"Straße İstanbul ılık":       {"STRASSE", "istanbul", "ILIK"},
		"ΟΔΌΣ и ёлка":                {"οδος", "ЕЛКА"},
		"支持iPhone深色模式吗？":             {"深色", "模式 深色", "色", "深色模式", "iphone", "支持iPhone"},
		"ダークモードが欲しい":                 {"モード", "ﾓｰﾄﾞ", "欲しい"},
		"다크 모드를 원해요":                 {"모드"},
		"ต้องการโหมดมืด":             {"โหมด"},
		"Ovation™ 2 ❤️ Ann's e-mail": {"ovation", "❤", "ann", "mail", "2"},
		long:                         {long},
	} {
		for _, typed := range searches {
			assert.True(t, finds(typed, stored), "%q in %q", typed, stored)
		}
	}
}

func TestASearchFindsOnlyAllOfItsWords(t *testing.T) {
	for typed, stored := range map[string]string{"dark light": "dark mode", "dar": "dark", "色深": "深色", "深色": "深，色", "कल": "काल", "ガス": "カス", "?": "?"} {
		assert.False(t, finds(typed, stored), "%q in %q", typed, stored)
	}
}

func TestEachBoardHasWordsOfItsOwn(t *testing.T) {
	words := wordsOf("b_a B", true)
	assert.Equal(t, []string{"a b", "7_a 7_b", ""}, []string{onBoard(0, words), onBoard(7, words), onBoard(7, nil)})
}
