package operations

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

// sheetCell is a cell as a spreadsheet shows it.
type sheetCell struct {
	text string
	kind excelize.CellType
}

const numberCell = excelize.CellTypeUnset

func stringCells(texts ...string) (cells []sheetCell) {
	for _, text := range texts {
		cells = append(cells, sheetCell{text, excelize.CellTypeInlineString})
	}
	return cells
}

// exportedWorkbook runs an export to xlsx and returns its columns by name.
func exportedWorkbook(t *testing.T, site *kit.Site, args ...string) map[string][]sheetCell {
	t.Helper()
	result := site.Run(append([]string{"export", "--format", "xlsx"}, args...)...)
	require.Zero(t, result.Status, result.Stderr)
	file, err := excelize.OpenReader(strings.NewReader(result.Stdout))
	require.NoError(t, err)
	defer file.Close()
	require.Equal(t, []string{"Sheet1"}, file.GetSheetList())
	texts, err := file.GetCols("Sheet1")
	require.NoError(t, err)
	// Some readers go no further than the size that a sheet declares.
	declared, err := file.GetSheetDimension("Sheet1")
	require.NoError(t, err)
	last, err := excelize.CoordinatesToCellName(len(texts), len(texts[0]))
	require.NoError(t, err)
	assert.Equal(t, "A1:"+last, declared)
	columns := map[string][]sheetCell{}
	for x, column := range texts {
		columns[column[0]] = nil
		for y, text := range column[1:] {
			name, err := excelize.CoordinatesToCellName(x+1, y+2)
			require.NoError(t, err)
			kind, err := file.GetCellType("Sheet1", name)
			require.NoError(t, err)
			columns[column[0]] = append(columns[column[0]], sheetCell{text, kind})
		}
	}
	return columns
}

func TestAWorkbookKeepsIDsAndUsersTextAsText(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll := api.CreatePoll(server, vars{"options": []vars{{"label": "Café"}, {"label": "=1+1"}}})
		assert.Len(t, exportedWorkbook(t, site, "votes", "--poll", poll.ID), 10, "with no votes there is still a header")
		voters := []string{"108234567890123456789", "00123", "+4915112345678", "1e5", "TRUE", "2030-01-02", "=SUM(A1)", " <a> & b ", "_x0041_", "投票👩‍👧"}
		for i, voter := range voters {
			server.As(voter).Must(api.PollVote, poll.Ballot(min(i, 1)))
		}

		columns := exportedWorkbook(t, site, "votes", "--poll", poll.ID)
		assert.Equal(t, stringCells(voters...), columns["voter_id"])
		assert.Equal(t, stringCells("Café", "=1+1"), columns["option_labels"][:2])
		assert.Equal(t, sheetCell{"FALSE", excelize.CellTypeBool}, columns["guest"][0])
		asCSV := api.Exported(t, site, "votes", "--poll", poll.ID)
		for _, name := range []string{"id", "target_id", "option_ids", "ip", "status"} {
			assert.Equal(t, stringCells(asCSV[name]...), columns[name], name)
		}
		for i, text := range asCSV["cast_at"] {
			at, err := time.Parse(time.RFC3339, text)
			require.NoError(t, err)
			// excelize rounds to the second when it shows a date cell.
			shown, err := time.Parse("2006-01-02 15:04:05.000 UTC", columns["cast_at"][i].text)
			require.NoError(t, err)
			assert.WithinDuration(t, at, shown, time.Second)
			assert.Equal(t, numberCell, columns["cast_at"][i].kind)
		}
	})
}

func TestAWorkbookHasAmountsAsNumbersWithTheirCurrencysDecimals(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.Shop{Server: site.Start()}
		for i, subtotal := range []vars{api.USD("9999999999999.99"), api.USD("40.50"), {"amount": "1500", "currency": "JPY"}, {"amount": "1.250", "currency": "KWD"}} {
			coupon := s.Create(api.PercentOff(10), vars{"currency": subtotal["currency"]})
			redeemed := s.Redeem(s.Claim(coupon, "alice"), strings.Repeat("0", i)+"7", subtotal)
			require.Equal(t, kit.OK, redeemed.Outcome(), redeemed)
		}
		columns := exportedWorkbook(t, site, "redemptions")
		assert.Equal(t, []sheetCell{{"9999999999999.99", numberCell}, {"40.50", numberCell}, {"1500", numberCell}, {"1.250", numberCell}}, columns["subtotal"])
		assert.Equal(t, stringCells("7", "07", "007", "0007"), columns["order_id"])
		assert.Equal(t, stringCells("7", "07", "007", "0007"), exportedWorkbook(t, site, "claims")["order_id"])
		assert.Contains(t, site.Run("export", "redemptions", "--format", "jsonl").Stdout, `"subtotal":"40.50"`)
	})
}

// A spreadsheet keeps 15 digits of a number.
func TestAWorkbookKeepsABoardsLongIDsAsText(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	server := site.Start()
	board := server.Admin().Must(`mutation { boardCreate(input: {title: "Ideas"}) { board { id } } }`).Text("boardCreate.board.id")
	id := api.PostArticle(server.As("ann"), vars{"board": board, "body": "=1+1"})
	require.Len(t, id, 19)

	articles := exportedWorkbook(t, site, "articles", "--board", board)
	assert.Equal(t, stringCells(id, "=1+1"), append(articles["id"], articles["body"]...))
	assert.Equal(t, stringCells(id), exportedWorkbook(t, site, "votes", "--article", id)["target_id"])
}
