package poll

import (
	"math"

	"github.com/ovation/ovation/internal/ops/export"
)

// Summary is a poll as the results feed sends it, with the schema's names.
type Summary struct {
	Question    *string         `json:"question"`
	Status      *Status         `json:"status"`
	BallotCount *int            `json:"ballotCount"`
	Options     []optionSummary `json:"options"`

	poll    *Poll
	results []*Result
}

type optionSummary struct {
	Label   string   `json:"label"`
	Votes   *int     `json:"votes"`
	Percent *float64 `json:"percent"`
}

// EmptySummary is for a show between polls. It has every field, so that a graphic which is bound to them goes blank.
// After an error it would keep the last poll on the air.
var EmptySummary = Summary{Options: []optionSummary{}}

// Summary returns the poll with the results that its caller may see.
func (p *Poll) Summary(results []*Result) Summary {
	summary := Summary{Question: &p.Question, Status: new(p.Status()), BallotCount: &p.BallotCount, Options: make([]optionSummary, len(results))}
	summary.poll, summary.results = p, results
	for i, result := range results {
		summary.Options[i] = optionSummary{Label: result.Label, Votes: result.Votes, Percent: result.Percent}
	}
	return summary
}

// Table has a record for each option.
func (s Summary) Table() export.Table {
	table := export.Table{Columns: []string{"question", "status", "ballotCount", "label", "votes", "percent"}}
	for _, option := range s.Options {
		var votes, percent any
		if option.Votes != nil {
			votes, percent = *option.Votes, percentCell(*option.Percent)
		}
		table.Records = append(table.Records, []any{*s.Question, string(*s.Status), *s.BallotCount, option.Label, votes, percent})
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
	Label       string  `json:"label"`
	ImageURL    *string `json:"imageUrl"`
	// The rest are nil while the counts are hidden, since each tells of them.
	Votes   *int     `json:"votes"`
	Percent *float64 `json:"percent"`
	Rank    *int     `json:"rank"`
	Winner  *bool    `json:"winner"`
}

// Rows has one for each option, with its share rounded to one decimal.
func (s Summary) Rows() []OptionRow {
	rows, p := make([]OptionRow, len(s.results)), s.poll
	if p == nil {
		return rows
	}
	winners := p.Winners()
	for i, result := range s.results {
		row := &rows[i]
		*row = OptionRow{
			PollID: p.ID, Question: p.Question, Status: p.Status(), Final: p.FinalizedAt != nil, BallotCount: p.BallotCount,
			OptionID: result.ID, Label: result.Label, ImageURL: result.ImageURL,
		}
		if result.Votes == nil {
			continue
		}
		row.Votes, row.Percent = result.Votes, new(math.Round(*result.Percent*10)/10)
		if result.CanWin() {
			row.Rank = new(result.rank())
		}
		if winners != nil {
			row.Winner = new(result.isAmong(winners))
		}
	}
	return rows
}
