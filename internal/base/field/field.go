// Package field lets a row declare each field that an admin sets once, in a tag. Its create, its update, its
// check, its locking and its place in the audit log all follow from that:
//
//	MaxChoices int `field:"maxChoices,locked,min=1,max=200"`
//
// The tag begins with the field's name in the schema's inputs. These may follow:
//
//	locked     FirstLocked reports a change of it
//	min, max   the bounds of a number; for a text, max is its length in characters
//	default    its default in the schema. A create's log and digest leave the field out while it has that value,
//	           so a keyed create from before the field is still a repeat. Every new field with a default needs this.
//	custom     the feature reads and sets it itself, since the row has it in another form than the input
//
// An update's null clears a field that is a pointer, and leaves any other as it is.
package field

import (
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/ovation/ovation/internal/base/input"
)

// Input is a create's or an update's input as gqlgen has read it, by the schema's names.
type Input map[string]any

// Get returns a field's value, or nil if it is null or left out.
func Get[V any](in Input, name string) *V {
	if value := in.value(name); value.IsValid() {
		return new(value.Interface().(V))
	}
	return nil
}

// List returns a field that is a list, or nil if it is null or left out.
func List[V any](in Input, name string) []V {
	if list := Get[[]V](in, name); list != nil {
		return *list
	}
	return nil
}

// HasValue reports whether a field is given and not null.
func (in Input) HasValue(name string) bool { return in.value(name).IsValid() }

// Has reports whether a field is given, even as null.
func (in Input) Has(name string) bool {
	_, given := in[name]
	return given
}

// value is not valid for a field that is null or left out.
func (in Input) value(name string) reflect.Value {
	value := reflect.Indirect(reflect.ValueOf(in[name]))
	if value.Kind() == reflect.Slice && value.IsNil() {
		return reflect.Value{}
	}
	return value
}

type declaration struct {
	name, defaultText        string
	index                    []int
	locked, custom, nullable bool
	min, max                 int
}

// Set is the fields that the row T declares, in its order.
type Set[T any] []declaration

// Of reads the tags of T. It panics on a tag that it does not understand.
func Of[T any]() (set Set[T]) {
	for _, member := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		tag, tagged := member.Tag.Lookup("field")
		if !tagged {
			continue
		}
		options := strings.Split(tag, ",")
		d := declaration{name: options[0], index: member.Index, nullable: member.Type.Kind() == reflect.Pointer, min: math.MinInt32, max: math.MaxInt32}
		for _, option := range options[1:] {
			if !d.read(option) {
				panic("the field " + member.Name + " has the bad option " + option)
			}
		}
		set = append(set, d)
	}
	return set
}

func (d *declaration) read(option string) (understood bool) {
	var err error
	switch key, value, _ := strings.Cut(option, "="); key {
	case "locked":
		d.locked = true
	case "custom":
		d.custom = true
	case "default":
		d.defaultText = value
	case "min":
		d.min, err = strconv.Atoi(value)
	case "max":
		d.max, err = strconv.Atoi(value)
	default:
		return false
	}
	return err == nil
}

func (d *declaration) in(row any) reflect.Value {
	return reflect.ValueOf(row).Elem().FieldByIndex(d.index)
}

// Create checks the given fields and sets them in a new row. It rewrites the input in its clean form.
func (s Set[T]) Create(check *input.Check, in Input, row *T) { s.apply(check, in, row, true) }

// Update is Create for a stored row. It does not check a value that the row has already: a form sends every field back,
// and an older row may have one that would be refused today.
func (s Set[T]) Update(check *input.Check, in Input, row *T) { s.apply(check, in, row, false) }

func (s Set[T]) apply(check *input.Check, in Input, row *T, isNew bool) {
	for _, d := range s {
		stored, given := d.in(row), in.value(d.name)
		switch {
		case d.custom || !in.Has(d.name):
		case !given.IsValid():
			if d.nullable {
				stored.SetZero()
			}
		case isNew || !given.Equal(reflect.Indirect(stored)):
			in[d.name] = d.clean(check, given.Interface())
			if d.nullable {
				// A new pointer leaves an earlier copy of the row as it was.
				stored.Set(reflect.New(stored.Type().Elem()))
			}
			reflect.Indirect(stored).Set(in.value(d.name))
		}
	}
}

func (d *declaration) clean(check *input.Check, value any) any {
	switch value := value.(type) {
	case string:
		if d.max < math.MaxInt32 {
			return check.Text("input."+d.name, value, d.max)
		}
	case int:
		check.Between("input."+d.name, value, d.min, d.max)
	}
	return value
}

// FirstLocked names the first locked field that the input gives and that differs between two copies of a row, or returns "".
func (s Set[T]) FirstLocked(in Input, before, after *T) string {
	for _, d := range s {
		isGiven := in.HasValue(d.name) || d.nullable && in.Has(d.name)
		if d.locked && isGiven && !reflect.DeepEqual(d.in(before).Interface(), d.in(after).Interface()) {
			return d.name
		}
	}
	return ""
}

// Copy gives a new row all of another's fields that are not custom.
func (s Set[T]) Copy(from, to *T) {
	for _, d := range s {
		if !d.custom {
			d.in(to).Set(d.in(from))
		}
	}
}
