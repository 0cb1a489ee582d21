package transport

import (
	"bytes"
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/base/fault"
)

func FuzzVariablesAreWhatEncodingJSONReads(f *testing.F) {
	for _, text := range []string{
		`{"a":[1.10,-0,1e400,true,false,null,"\u00e9\ud83d",[],{}],"b":{"c":{"":1}},"b":2}`,
		`null`, `[]`, `"{}"`, `{"a":[1,]}`, `{"a":[1}`, `{"a"}`, `{"a":[`, `{}{}`, ``,
	} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff")))
		var want map[string]any
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		good := utf8.Valid(text) && json.Valid(text) && decoder.Decode(&want) == nil

		var got map[string]any
		if err := decodeJSON("variables", text, &got); good {
			require.NoError(t, err)
			require.Equal(t, want, got)
		} else {
			require.Equal(t, fault.BadUserInput, fault.CodeOf(err))
		}
	})
}
