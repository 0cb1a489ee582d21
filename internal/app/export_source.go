package app

import (
	"maps"
	"math"
	"strings"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/ops/export"
)

const fromFlag, untilFlag = "from", "until"

func exportKinds() (kinds []export.Kind) {
	for _, listed := range features {
		kinds = append(kinds, listed.Exports...)
	}
	return kinds
}

// exportSource returns the kind and the source of some records. flags has those that were given, and a refusal writes prefix before a flag.
func exportSource(records string, flags map[string]string, prefix string) (export.Kind, export.Source, error) {
	var taken []string
	for _, kind := range exportKinds() {
		if kind.Records != records {
			continue
		}
		var check input.Check
		ids := maps.Clone(flags)
		source := takePeriod(&check, kind, ids, prefix)
		id, given := ids[kind.Flag]
		switch taken = append(taken, prefix+kind.Flag); {
		case len(ids) == 0 && kind.Optional:
			return kind, source(""), check.Err()
		case kind.Flag == "":
			return kind, nil, fault.Refuse(fault.Invalid, "export %s takes no id", records)
		case len(ids) == 1 && given:
			if id = tidy(id); id == "" {
				check.Fail(prefix+kind.Flag, "is empty")
			}
			return kind, source(check.Exact(prefix+kind.Flag, id, input.MaxUserID)), check.Err()
		}
	}
	if taken == nil {
		return export.Kind{}, nil, fault.Refuse(fault.NotFound, "there is no export of %.40q", records)
	}
	return export.Kind{}, nil, fault.Refuse(fault.Invalid, "export %s takes one id: %s", records, strings.Join(taken, " or "))
}

// takePeriod removes the flags of a period, and returns the kind's source as they narrow it.
func takePeriod(check *input.Check, kind export.Kind, flags map[string]string, prefix string) func(id string) export.Source {
	given := len(flags)
	period := export.Period{From: takeTime(check, flags, fromFlag, prefix, math.MinInt64), Until: takeTime(check, flags, untilFlag, prefix, math.MaxInt64)}
	if period.Until < period.From {
		check.Fail(prefix+untilFlag, "(%s) must not be before %s (%s)", period.Until, prefix+fromFlag, period.From)
	}
	switch {
	case kind.During != nil:
		return func(id string) export.Source { return kind.During(id, period) }
	case len(flags) < given:
		return func(id string) export.Source { return kind.Source(id).Within(period) }
	}
	return kind.Source
}

// takeTime removes a flag that is a time, and returns its value.
func takeTime(check *input.Check, flags map[string]string, flag, prefix string, otherwise clock.Time) clock.Time {
	text, given := flags[flag]
	if !given {
		return otherwise
	}
	delete(flags, flag)
	at, err := clock.Parse(text)
	if err != nil {
		check.Fail(prefix+flag, "is not a time: %v", err)
	}
	return at
}
