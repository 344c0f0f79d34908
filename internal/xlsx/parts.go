package xlsx

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/credible/credible/internal/source"
)

var errNoWorkbook = errors.New("this is a zip archive but not an .xlsx workbook; unpack it, or save the table as CSV or .xlsx")

// mainPart returns the name of the part that lists the sheets.
func (w *Workbook) mainPart() (string, error) {
	name := "xl/workbook.xml"
	links, err := w.linksOf("")
	for _, l := range links {
		if path.Base(l.Type) == "officeDocument" {
			name = l.Target
		}
	}
	if err == nil && (w.parts[name] == nil || path.Ext(name) == ".bin") {
		err = errNoWorkbook
	}
	return name, err
}

func partKey(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

func damagedWorkbook(err error) error {
	return fmt.Errorf("the workbook is damaged or cut short (%w); save it again", err)
}

// scanPart passes a part to read, as UTF-8. The archive fails a part that outgrows its declared size.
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
		err = errors.Join(read(transform.NewReader(r, unicode.BOMOverride(transform.Nop))), r.Close())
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
	return w.scanPart(name, maxMetadataBytes, func(r io.Reader) error {
		decoder := xml.NewDecoder(r)
		decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
		return decoder.Decode(into)
	})
}

// A link leads from one part to another.
type link struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// linksOf returns the links from a part, or from the archive if name is empty. Each target is a key of w.parts.
func (w *Workbook) linksOf(name string) ([]link, error) {
	folder, file := path.Split(name)
	list := folder + "_rels/" + file + ".rels"
	if name == "" && w.parts[list] == nil {
		return nil, nil
	}
	var part struct {
		Links []link `xml:"Relationship"`
	}
	err := w.decodePart(list, &part)
	for i, l := range part.Links {
		if !strings.HasPrefix(l.Target, "/") {
			l.Target = folder + l.Target
		}
		part.Links[i].Target = path.Clean(partKey(l.Target))
	}
	return part.Links, err
}
