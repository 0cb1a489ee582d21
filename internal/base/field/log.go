package field

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
)

// Logged is an input as the audit log has it. It reads the input only when it is encoded, and so has the clean values.
type Logged struct {
	declared []declaration
	in       Input
	isCreate bool
}

// LogCreate returns a create's input, whose digest is stored. So neither the order of the released fields nor their JSON may change.
func (s Set[T]) LogCreate(in Input) Logged { return Logged{s, in, true} }

// LogUpdate returns an update's input, with each null that clears a field.
func (s Set[T]) LogUpdate(in Input) Logged { return Logged{s, in, false} }

// MarshalJSON writes the declared fields in their order, and then any others.
func (l Logged) MarshalJSON() ([]byte, error) {
	all := slices.Clone(l.declared)
	for _, name := range slices.Sorted(maps.Keys(l.in)) {
		if !slices.ContainsFunc(l.declared, func(d declaration) bool { return d.name == name }) {
			all = append(all, declaration{name: name})
		}
	}
	var members [][]byte
	for _, d := range all {
		if clears := !l.isCreate && d.nullable && l.in.Has(d.name); !clears && !l.in.HasValue(d.name) {
			continue
		}
		var buffer bytes.Buffer
		encoder := json.NewEncoder(&buffer)
		// Whoever encodes the whole decides whether < and > are escaped.
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(l.in[d.name]); err != nil {
			return nil, err
		}
		if value := bytes.TrimSpace(buffer.Bytes()); !l.isCreate || string(bytes.Trim(value, `"`)) != d.defaultText || d.defaultText == "" {
			members = append(members, slices.Concat([]byte(strconv.Quote(d.name)+":"), value))
		}
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}")), nil
}
