// Package xlsx reads a sheet of an .xlsx workbook as rows of comma-separated text.
package xlsx

import (
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/source"
)

// Limits on the input, listed for users in docs/files.md.
const (
	maxSheetBytes    = 2 << 30   // the XML of one sheet, which is streamed
	maxStringsBytes  = 256 << 20 // the XML of a workbook's shared texts
	maxMetadataBytes = 16 << 20  // any other XML part
)

// A Workbook is an .xlsx archive with its small parts read.
//
// The parts are read here because excelize's row iterator does not tell a date
// from a number without rounding both to their display format, and takes
// damaged XML for the end of the sheet.
type Workbook struct {
	parts        map[string]*zip.File // by lower-case path
	sheets       []Sheet
	texts        sharedTexts
	displays     []display // by style index
	from1904     bool      // dates count from 1904, as on old Macs
	recalculates bool      // the writer left its formulas to be calculated on opening
}

// A Sheet is one sheet of a workbook.
type Sheet struct {
	Name   string
	part   string
	hidden bool
}

// Candidates returns the sheet with the wanted name or number, or all the visible sheets if wanted is empty.
func (w *Workbook) Candidates(wanted string) ([]Sheet, error) {
	var names []string
	var visible []Sheet
	for i, s := range w.sheets {
		if strings.EqualFold(strings.TrimSpace(s.Name), strings.TrimSpace(wanted)) {
			return w.sheets[i : i+1], nil
		}
		names = append(names, strconv.Quote(s.Name))
		if !s.hidden {
			visible = append(visible, s)
		}
	}
	if n, err := strconv.Atoi(wanted); err == nil && 1 <= n && n <= len(w.sheets) {
		return w.sheets[n-1 : n], nil
	}
	if wanted != "" {
		return nil, fmt.Errorf("there is no sheet %q; --sheet takes %s, or a number from 1", wanted, strings.Join(names, ", "))
	}
	if len(visible) == 0 {
		return nil, source.NoRows("the workbook has no visible sheet")
	}
	return visible, nil
}

// Unpack returns a sheet as comma-separated text whose line numbers are the sheet's rows. Dates
// are written in ISO 8601, and numbers with the given decimal mark. The caller closes the result.
func (w *Workbook) Unpack(ctx context.Context, name string, s Sheet, decimal cell.Convention) (*source.Source, error) {
	var found merges
	write := func(out io.Writer) error {
		u := w.newUnpacker(out, decimal, found)
		err := w.scanPart(s.part, maxSheetBytes, func(part io.Reader) error { return u.unpack(cancellable{ctx, part}) })
		found = u.found
		return err
	}
	unpacked, err := source.Written(name, write)
	if err != nil || len(found.lastLines) == 0 {
		return unpacked, err
	}
	_ = unpacked.Close()               // a temporary file
	return source.Written(name, write) // again, now that the merged cells are known
}

// Open reads the list of sheets, the styles and the shared texts. The source must be whole, and stay open.
func Open(ctx context.Context, s *source.Source) (*Workbook, error) {
	archive, err := zip.NewReader(s, s.Size())
	if err != nil {
		return nil, damagedWorkbook(err)
	}
	w := &Workbook{parts: map[string]*zip.File{}, texts: sharedTexts{bounds: []uint32{0}}}
	for _, file := range archive.File {
		w.parts[partKey(file.Name)] = file
	}
	main, err := w.mainPart()
	if err != nil {
		return nil, err
	}
	links, err := w.linksOf(main)
	if err == nil {
		err = w.readSheets(main, links)
	}
	if err != nil {
		return nil, err
	}
	for _, l := range links {
		switch path.Base(l.Type) {
		case "styles":
			err = w.readFormats(l.Target)
		case "sharedStrings":
			if w.parts[l.Target] != nil {
				err = w.scanPart(l.Target, maxStringsBytes, func(r io.Reader) error { return w.texts.read(cancellable{ctx, r}) })
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return w, nil
}

func (w *Workbook) readSheets(name string, links []link) error {
	var part struct {
		XMLName     xml.Name
		Calculation struct {
			OnLoad bool `xml:"fullCalcOnLoad,attr"`
		} `xml:"calcPr"`
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			Link  string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	if err := w.decodePart(name, &part); err != nil {
		return err
	}
	if part.XMLName.Local != "workbook" {
		return errNoWorkbook
	}
	w.recalculates = part.Calculation.OnLoad
	w.from1904 = part.Properties.From1904
	targets := map[string]string{}
	for _, l := range links {
		targets[l.ID] = l.Target
	}
	for _, s := range part.Sheets {
		w.sheets = append(w.sheets, Sheet{s.Name, targets[s.Link], s.State != "" && s.State != "visible"})
	}
	return nil
}
