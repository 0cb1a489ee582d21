package export

import (
	"bytes"
	"io"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

func TestAFullSheetGoesOnInTheNext(t *testing.T) {
	var out bytes.Buffer
	book := newWorkbook(&out)
	book.rowsPerSheet = 3
	table := Table{Columns: []string{"id"}, Records: [][]any{{"1"}, {"2"}, {"3"}, {"4"}, {"5"}}}
	require.NoError(t, book.begin(table))
	require.NoError(t, table.each(book.add, nil))
	require.NoError(t, book.finish())
	require.NoError(t, book.discard())

	file, err := excelize.OpenReader(&out)
	require.NoError(t, err)
	defer file.Close()
	var sheets [][]string
	var sizes []string
	for _, name := range file.GetSheetList() {
		columns, err := file.GetCols(name)
		require.NoError(t, err)
		size, err := file.GetSheetDimension(name)
		require.NoError(t, err)
		sheets, sizes = append(sheets, columns...), append(sizes, size)
	}
	assert.Equal(t, [][]string{{"id", "1", "2"}, {"id", "3", "4"}, {"id", "5"}}, sheets)
	assert.Equal(t, []string{"A1:A3", "A1:A3", "A1:A2"}, sizes)
}

func TestAWorkbookWithNowhereToWaitIsRefused(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	book := newWorkbook(io.Discard)
	assert.ErrorContains(t, book.begin(Table{Columns: []string{"id"}}), "TMPDIR")
	assert.NoError(t, book.discard())
}
