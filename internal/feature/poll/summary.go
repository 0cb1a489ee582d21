package poll

import (
	"slices"

	"github.com/ovation/ovation/internal/ops/export"
)

// Summary is a poll as the results feed sends it, with the schema's names.
type Summary struct {
	Question    *string         `json:"question"`
	Status      *Status         `json:"status"`
	BallotCount *int            `json:"ballotCount"`
	Options     []optionSummary `json:"options"`
	minutes

	poll    *Poll
	results []*Result
}

type optionSummary struct {
	Label   string   `json:"label"`
	Votes   *int     `json:"votes"`
	Percent *float64 `json:"percent"`
	standing
}

// EmptySummary is for a show between polls. It has every field, so that a graphic which is bound to them goes blank.
// After an error it would keep the last poll on the air.
var EmptySummary = Summary{Options: []optionSummary{}}

// Summary returns the poll with the results that its caller may see.
func (p *Poll) Summary(results []*Result) Summary {
	minutes, standings := p.minutes(results)
	summary := Summary{Question: &p.Question, Status: new(p.Status()), BallotCount: &p.BallotCount, minutes: minutes, poll: p, results: results}
	for i, result := range results {
		summary.Options = append(summary.Options, optionSummary{Label: result.Label, Votes: result.Votes, Percent: result.Percent, standing: standings[i]})
	}
	return summary
}

// Table has a record for each option. A new column goes last, since a spreadsheet finds the others by their place.
func (s Summary) Table() export.Table {
	table := export.Table{Columns: []string{
		"question", "status", "ballotCount", "label", "votes", "percent", "weight", "winner", "tied",
		"kind", "seats", "majority", "majorityOf", "quorum", "minVoters", "eligibleCount", "castWeight", "eligibleWeight", "turnout", "verdict", "mean",
	}}
	for _, option := range s.Options {
		table.Records = append(table.Records, slices.Concat([]any{
			*s.Question, string(*s.Status), *s.BallotCount, option.Label, option.Votes, twoPlaces(option.Percent),
			option.Weight, option.Winner, option.Tied,
		}, s.cells()))
	}
	return table
}

// OptionRow is an option with its poll's fields, for graphics that read JSON only as a list of flat objects.
type OptionRow struct {
	PollID      string  `json:"pollId"`
	Question    string  `json:"question"`
	Status      Status  `json:"status"`
	Final       bool    `json:"final"`
	BallotCount int     `json:"ballotCount"`
	OptionID    string  `json:"optionId"`
	ImageURL    *string `json:"imageUrl"`
	optionSummary
	Rank *int `json:"rank"`
	minutes
}

// Rows has one for each option, with its share rounded to one decimal.
func (s Summary) Rows() []OptionRow {
	rows, p := make([]OptionRow, len(s.results)), s.poll
	for i, result := range s.results {
		rows[i] = OptionRow{
			PollID: p.ID, Question: p.Question, Status: p.Status(), Final: p.FinalizedAt != nil, BallotCount: p.BallotCount,
			OptionID: result.ID, ImageURL: result.ImageURL, optionSummary: s.Options[i], Rank: result.rank(), minutes: s.minutes,
		}
		if result.Percent != nil {
			rows[i].Percent = new(rounded(*result.Percent, 1))
		}
	}
	return rows
}
