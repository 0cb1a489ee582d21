package records

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/ovation/ovation/internal/ops/export"
)

func (f *File) jsonLines(text io.Reader) func() (Record, error) {
	lines, number := bufio.NewScanner(text), 0
	lines.Buffer(nil, maxRecordBytes)
	// Nearly every line has the keys of the one before.
	var keys []string
	var places []int
	var ambiguous error
	return func() (Record, error) {
		for lines.Scan() {
			number++
			// Files that were joined have a byte order mark at each seam.
			line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
			if len(line) == 0 {
				continue
			}
			object, err := objectOf(line)
			if err != nil {
				return Record{Line: number, Err: err}, nil
			}
			if sorted := slices.Sorted(maps.Keys(object)); places == nil || !slices.Equal(sorted, keys) {
				keys = sorted
				places, ambiguous = f.placesIn(keys)
				f.noteHeader(keys, places)
			}
			record := Record{Line: number, Cells: make([]string, len(places)), Err: ambiguous}
			for i, place := range places {
				if place >= 0 && record.Err == nil {
					record.Cells[i], record.Err = cellOf(keys[place], object[keys[place]])
				}
			}
			return record, nil
		}
		if errors.Is(lines.Err(), bufio.ErrTooLong) {
			return Record{}, fmt.Errorf("line %d has more than %d bytes", number+1, maxRecordBytes)
		}
		return Record{}, cmp.Or(lines.Err(), io.EOF)
	}
}

func objectOf(line []byte) (object map[string]json.RawMessage, err error) {
	// The decoder would put a replacement character in the text, and say nothing.
	if !utf8.Valid(line) {
		return nil, errEncoding
	}
	if line[0] != '{' {
		return nil, errors.New("this is not a JSON object; each line must be a whole one")
	}
	if err := json.Unmarshal(line, &object); err != nil {
		return nil, fmt.Errorf("this is not a whole JSON object: %w", err)
	}
	return object, nil
}

// cellOf returns a value as CSV would have it. A number keeps all its digits, since it may be an id.
func cellOf(key string, value json.RawMessage) (cell string, err error) {
	var list export.List
	switch value[0] {
	case '"', 'n':
		err = json.Unmarshal(value, &cell)
		return cell, err
	case '[':
		if json.Unmarshal(value, &list) == nil {
			return list.String(), nil
		}
	case '{', 't', 'f':
	default:
		return string(value), nil
	}
	return "", fmt.Errorf("%s must be a text, a number or a list of texts", key)
}
