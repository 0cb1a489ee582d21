package export

import (
	"archive/zip"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/money"
)

const (
	// columnWidth fits a time or one of Ovation's ids.
	columnWidth = 28
	// textFormat is the number format "@". Without it, a cell that is edited and left as it was is read anew, as a number or a formula.
	textFormat = 49
	// timeFormat names the zone, since a date cell has none.
	timeFormat = `yyyy-mm-dd hh:mm:ss.000 "UTC"`
)

// workbook is the format "xlsx". Its sheets wait in temporary files, and nothing is written to out before finish.
type workbook struct {
	out          io.Writer
	header       []any
	rowsPerSheet int
	// records is how many there will be on all sheets.
	records int64

	folder    string
	file      *excelize.File
	textStyle int
	// styles go by their number format.
	styles map[string]int

	sheet        *excelize.StreamWriter
	sheets, rows int
}

func newWorkbook(out io.Writer) *workbook {
	return &workbook{out: out, rowsPerSheet: excelize.TotalRows, styles: map[string]int{}}
}

func (w *workbook) begin(table Table) (err error) {
	if w.records, err = table.count(); err != nil {
		return err
	}
	// Where excelize cannot make a temporary file it silently keeps all in memory, so the folder is made here.
	if w.folder, err = os.MkdirTemp("", "ovation-export-"); err != nil {
		return fmt.Errorf("a workbook needs a folder for temporary files; check TMPDIR: %w", err)
	}
	w.file = excelize.NewFile(excelize.Options{TmpDir: w.folder})
	if w.textStyle, err = w.file.NewStyle(&excelize.Style{NumFmt: textFormat}); err != nil {
		return err
	}
	for _, column := range table.Columns {
		w.header = append(w.header, column)
	}
	return w.beginSheet()
}

func (w *workbook) beginSheet() (err error) {
	w.sheets, w.rows = w.sheets+1, 0
	// A new file has Sheet1 already, which NewSheet leaves as it is.
	name := "Sheet" + strconv.Itoa(w.sheets)
	if _, err = w.file.NewSheet(name); err != nil {
		return err
	}
	// A sheet declares its size before its rows, and some readers go no further than that.
	recordsPerSheet := int64(w.rowsPerSheet - 1)
	records := min(w.records-int64(w.sheets-1)*recordsPerSheet, recordsPerSheet)
	lastCell, err := excelize.CoordinatesToCellName(len(w.header), 1+int(records))
	if err := errors.Join(err, w.file.SetSheetDimension(name, "A1:"+lastCell)); err != nil {
		return err
	}
	if w.sheet, err = w.file.NewStreamWriter(name); err != nil {
		return err
	}
	return errors.Join(
		w.sheet.SetColWidth(1, len(w.header), columnWidth),
		w.sheet.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}),
		w.add(w.header))
}

func (w *workbook) add(cells []any) (err error) {
	if w.rows == w.rowsPerSheet {
		if err := errors.Join(w.sheet.Flush(), w.beginSheet()); err != nil {
			return err
		}
	}
	values := make([]any, len(cells))
	for i, cell := range cells {
		if values[i], err = w.valueOf(cell); err != nil {
			return err
		}
	}
	w.rows++
	return w.sheet.SetRow("A"+strconv.Itoa(w.rows), values)
}

// valueOf makes a string cell of all but truth values, counts, amounts and times. A string cell is never run or read as a number.
func (w *workbook) valueOf(cell any) (any, error) {
	switch cell := cell.(type) {
	case bool, int:
		return cell, nil
	case money.Decimal:
		// An amount has 15 digits at most, which is just what a spreadsheet keeps of a number.
		_, fraction, _ := strings.Cut(string(cell), ".")
		style, styleErr := w.style(string(money.Format(0, len(fraction))))
		number, err := strconv.ParseFloat(string(cell), 64)
		return excelize.Cell{StyleID: style, Value: number}, errors.Join(styleErr, err)
	case clock.Time:
		style, err := w.style(timeFormat)
		return excelize.Cell{StyleID: style, Value: time.UnixMilli(int64(cell)).UTC()}, err
	}
	if text := cellText(cell); text != "" {
		return excelize.Cell{StyleID: w.textStyle, Value: text}, nil
	}
	return nil, nil
}

func (w *workbook) style(numberFormat string) (style int, err error) {
	style, known := w.styles[numberFormat]
	if !known {
		style, err = w.file.NewStyle(&excelize.Style{CustomNumFmt: &numberFormat})
		w.styles[numberFormat] = style
	}
	return style, err
}

func (w *workbook) finish() error {
	if err := w.sheet.Flush(); err != nil {
		return err
	}
	// excelize would build the whole archive in a buffer. This writer bypasses the buffer, and streams to out.
	archive := zip.NewWriter(w.out)
	archive.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) { return flate.NewWriter(out, flate.BestSpeed) })
	return w.file.SetZipWriter(func(io.Writer) excelize.ZipWriter { return archive }).Write(io.Discard)
}

// discard deletes the temporary files, which hold voters' addresses.
func (w *workbook) discard() error {
	if w.file == nil {
		return nil
	}
	return errors.Join(w.file.Close(), os.RemoveAll(w.folder))
}
