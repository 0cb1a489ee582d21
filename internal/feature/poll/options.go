package poll

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"

	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/link"
	"github.com/ovation/ovation/internal/base/random"
)

const (
	maxLabel   = 200
	minOptions = 2
	maxOptions = 200
)

// OptionInput is the schema's PollOptionInput.
type OptionInput struct {
	Label    string
	ImageURL *string
	CanWin   bool
}

// MarshalJSON leaves canWin out where it has its default, so that a create from before that field keeps its digest.
func (o OptionInput) MarshalJSON() ([]byte, error) {
	written := struct {
		Label    string  `json:"label"`
		ImageURL *string `json:"imageUrl,omitzero"`
		CanWin   *bool   `json:"canWin,omitzero"`
	}{Label: o.Label, ImageURL: o.ImageURL}
	if !o.CanWin {
		written.CanWin = &o.CanWin
	}
	return json.Marshal(written)
}

func cleanOptions(check *input.Check, options []*OptionInput) {
	if len(options) < minOptions || len(options) > maxOptions {
		check.Fail("input.options", "has %d; a poll needs from %d to %d options", len(options), minOptions, maxOptions)
		return
	}
	for i := range options {
		options[i].Label = check.Text("input.options."+strconv.Itoa(i)+".label", options[i].Label, maxLabel)
		cleanPicture(check, options, i)
	}
	checkDistinct(check, options)
}

func cleanPicture(check *input.Check, options []*OptionInput, i int) {
	if url := options[i].ImageURL; url != nil {
		options[i].ImageURL = new(link.Read(check, "input.options."+strconv.Itoa(i)+".imageUrl", *url))
	}
}

// checkDistinct refuses two labels that look the same, whatever their pictures: they would split
// one choice's votes, and a verdict or an export names an option by its label.
func checkDistinct(check *input.Check, options []*OptionInput) {
	if check.Err() != nil {
		return
	}
	seen := make(map[string]bool, len(options))
	for i, option := range options {
		appearance := input.Appearance(option.Label)
		if seen[appearance] {
			check.Fail("input.options."+strconv.Itoa(i)+".label", "is %.40q, the same as an earlier option", option.Label)
		}
		seen[appearance] = true
	}
}

// setOptions gives every option a new id, so that a ballot from a page with the old list is refused.
func (r *Row) setOptions(options []*OptionInput) {
	r.Options = make([]Option, len(options))
	for i, option := range options {
		r.Options[i] = Option{ID: random.ID(), Label: option.Label, ImageURL: option.ImageURL, CannotWin: !option.CanWin}
	}
}

// changesChoices leaves the pictures out. A ballot chooses a label, so a picture can be corrected at any time.
func (r *Row) changesChoices(options []*OptionInput) bool {
	return options != nil && !slices.EqualFunc(options, r.Options, func(a *OptionInput, b Option) bool {
		return a.Label == b.Label && a.CanWin == b.CanWin()
	})
}

// updateOptions checks only what differs from the poll's options, and reports whether it has replaced them. A form sends all
// of them back, and an older poll may have labels that would be refused today.
func (r *Row) updateOptions(check *input.Check, options []*OptionInput) (replaced bool) {
	if r.changesChoices(options) {
		cleanOptions(check, options)
	}
	// The clean labels may be the ones that it has.
	if r.changesChoices(options) {
		r.setOptions(options)
		return true
	}
	for i := range options {
		if !reflect.DeepEqual(options[i].ImageURL, r.Options[i].ImageURL) {
			cleanPicture(check, options, i)
			r.Options[i].ImageURL = options[i].ImageURL
		}
	}
	return false
}
