// Package xlsx reads a sheet of an .xlsx workbook as rows of comma-separated text.
package xlsx

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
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
	parts      map[string]*zip.File // by lower-case path
	sheets     []Sheet
	texts      sharedTexts
	dateStyles []bool // by style index
	from1904   bool   // dates count from 1904, as on old Macs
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

// WriteCSV writes a sheet as comma-separated text whose line numbers are the sheet's
// rows. Dates are written in ISO 8601, and numbers with the given decimal mark.
func (w *Workbook) WriteCSV(ctx context.Context, out io.Writer, s Sheet, decimal cell.Convention) error {
	u := sheetUnpacker{Workbook: w, out: out, decimal: decimal}
	return w.scanPart(s.part, maxSheetBytes, func(part io.Reader) error { return u.unpack(cancellable{ctx, part}) })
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
	if w.parts[workbookPart] == nil {
		return nil, errors.New("this is a zip archive but not an .xlsx workbook; unpack it, or save the table as CSV or .xlsx")
	}
	var relations struct {
		Links []link `xml:"Relationship"`
	}
	if err := w.decodePart("xl/_rels/workbook.xml.rels", &relations); err != nil {
		return nil, err
	}
	if err := w.readSheets(relations.Links); err != nil {
		return nil, err
	}
	for _, l := range relations.Links {
		switch path.Base(l.Type) {
		case "styles":
			err = w.readFormats(l.part())
		case "sharedStrings":
			if w.parts[l.part()] != nil {
				err = w.scanPart(l.part(), maxStringsBytes, func(r io.Reader) error { return w.texts.read(cancellable{ctx, r}) })
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return w, nil
}

const workbookPart = "xl/workbook.xml"

func partKey(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

func damagedWorkbook(err error) error {
	return fmt.Errorf("the workbook is damaged or cut short (%w); save it again", err)
}

// scanPart passes a part to read. The archive fails a part that outgrows its declared size.
func (w *Workbook) scanPart(name string, limit uint64, read func(io.Reader) error) error {
	file := w.parts[name]
	if file == nil {
		return damagedWorkbook(errors.New(name + " is missing"))
	}
	if file.UncompressedSize64 > limit {
		return fmt.Errorf("%s unpacks to more than the limit of %d MB; save the sheet as CSV", name, limit>>20)
	}
	r, err := file.Open()
	if err == nil {
		err = errors.Join(read(r), r.Close())
	}
	if _, explained := errors.AsType[*source.Error](err); err != nil && !explained {
		return damagedWorkbook(err)
	}
	return err
}

// cancellable is a reader that fails once ctx is done.
type cancellable struct {
	ctx   context.Context
	inner io.Reader
}

func (c cancellable) Read(b []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.inner.Read(b)
}

func (w *Workbook) decodePart(name string, into any) error {
	return w.scanPart(name, maxMetadataBytes, func(r io.Reader) error { return xml.NewDecoder(r).Decode(into) })
}

// A link leads from the workbook to another part.
type link struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

func (l link) part() string {
	if strings.HasPrefix(l.Target, "/") {
		return partKey(l.Target)
	}
	return partKey(path.Join("xl", l.Target))
}

func (w *Workbook) readSheets(links []link) error {
	var part struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			Link  string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	if err := w.decodePart(workbookPart, &part); err != nil {
		return err
	}
	w.from1904 = part.Properties.From1904
	targets := map[string]string{}
	for _, l := range links {
		targets[l.ID] = l.part()
	}
	for _, s := range part.Sheets {
		w.sheets = append(w.sheets, Sheet{s.Name, targets[s.Link], s.State != "" && s.State != "visible"})
	}
	return nil
}

// readFormats learns which styles show a number as a date.
func (w *Workbook) readFormats(name string) error {
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var part struct {
		Custom []format `xml:"numFmts>numFmt"`
		Styles []format `xml:"cellXfs>xf"`
	}
	if err := w.decodePart(name, &part); err != nil {
		return err
	}
	literals := regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]`)
	isDate := map[int]bool{}
	for _, f := range part.Custom {
		code := strings.ToLower(literals.ReplaceAllString(f.Code, ""))
		isDate[f.ID] = strings.ContainsAny(code, "dy") || strings.Contains(code, "mmm")
	}
	for _, style := range part.Styles {
		date, custom := isDate[style.ID]
		w.dateStyles = append(w.dateStyles, date || !custom && isBuiltInDate(style.ID))
	}
	return nil
}

// isBuiltInDate reports whether a predefined format shows a day, and not only a time.
func isBuiltInDate(id int) bool {
	return 14 <= id && id <= 17 || id == 22 || 27 <= id && id <= 31 || id == 36 || 50 <= id && id <= 58
}
