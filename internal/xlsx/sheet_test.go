package xlsx

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/source"
)

// strictWorkbook opens a strict workbook, outside xl/ and in UTF-16, that has the given rows and asks to be calculated.
func strictWorkbook(t *testing.T, root, rows string) (*Workbook, error) {
	const links = "http://purl.oclc.org/ooxml/officeDocument/relationships"
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, markup := range map[string]string{
		"_rels/.rels":        `<Relationships><Relationship Type="` + links + `/officeDocument" Target="a/B.xml"/></Relationships>`,
		"a/_rels/B.xml.rels": `<Relationships><Relationship Id="s" Target="../s.xml"/></Relationships>`,
		"a/B.xml": `<` + root + ` xmlns="http://purl.oclc.org/ooxml/spreadsheetml/main" xmlns:r="` + links + `">` +
			`<sheets><sheet name="S" r:id="s"/></sheets><calcPr fullCalcOnLoad="true"/></` + root + `>`,
		"s.xml": `<worksheet><sheetData>` + rows + `</sheetData><dataValidation prompt="x > 1"/></worksheet>`,
	} {
		encoder := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder()
		wide, err := encoder.String(`<?xml version="1.0" encoding="UTF-16"?>` + markup)
		must(t, err)
		part, err := archive.Create(name)
		must(t, err)
		_, err = io.WriteString(part, wide)
		must(t, err)
	}
	must(t, archive.Close())
	return Open(t.Context(), source.Bytes("f", packed.Bytes()))
}

func TestStoredCells(t *testing.T) {
	const never = `"` + Uncalculated + `"`
	long := strings.Repeat("<a>", 30000) // more than one buffer
	for markup, want := range map[string]string{
		`<c t="inlineStr"><v>1</v><is><t>é</t></is></c>`:           `"é"`,
		`<c t="inlineStr"><is><t>2</t></is><v>2</v></c>`:           `"2"`,
		`<c t="str"><v>a<![CDATA[<&lt;>]]><!-- > -->&amp;</v></c>`: `"a<&lt;>&"`,
		`<c t="str"><v><![CDATA[` + long + `]]></v></c>`:           `"` + long + `"`,
		`<c t="d"><v>2024-01-31T06:00:00</v></c>`:                  `"2024-01-31T06:00:00"`,
		`<c t="d"><v>06:00:00.000</v></c>`:                         "0.25",
		`<c t="d"><v>1899-12-30T12:00:00Z</v></c>`:                 "0.5",
		`<c t="d"><v>PT36H0M0S</v></c>`:                            "1.5",
		`<c t="str"><v># 2</v></c><c><v>0</v></c>`:                 `"# 2",0`,
		`<c><f>A1</f><v>0</v></c><c><f>A1</f><v>3</v></c>`:         never + ",3",
		`<c><f>A1</f><v/></c><c t="str"><f>A1</f></c>`:             never + "," + never,
		`<c t="str"><f>""</f><v></v></c><c><v>1</v></c>`:           ",1",

		`<c><f t="array" ref="A1:B1">X</f><v>0</v></c><c><v>0</v></c><c><v>0</v></c>`: never + "," + never + ",0",
	} {
		w, err := strictWorkbook(t, "workbook", "<row>"+markup+"</row>")
		must(t, err)
		expectCSV(t, w, cell.Unsettled, want+"\n")
	}
}

func TestCalculatedZeroIsRead(t *testing.T) {
	w, err := strictWorkbook(t, "workbook", `<row><c><f>1-1</f><v>0</v></c></row>`)
	must(t, err)
	w.recalculates = false
	expectCSV(t, w, cell.Unsettled, "0\n")
}

func TestOtherDocumentIsRefused(t *testing.T) {
	if _, err := strictWorkbook(t, "document", ""); !errors.Is(err, errNoWorkbook) {
		t.Errorf("got %v", err)
	}
}

func TestMergedLabelsFillTheirRows(t *testing.T) {
	cells := map[string]any{
		"A1": "dose", "B1": "y", "C1": "mean", "D1": "site",
		"B2": "kg",
		"A3": 10, "B3": 1, "C3": 2, "D3": "a",
		"B4": 3,
		"B6": 4,
	}
	w := workbookOf(t, cells, func(f *excelize.File) {
		for from, to := range map[string]string{"A1": "A2", "A3": "A5", "C3": "C4", "D3": "D5"} {
			must(t, f.MergeCell("Sheet1", from, to))
		}
	})
	expectCSV(t, w, cell.Unsettled, `"dose","y","mean","site"`+"\n,\"kg\",,\n10,1,2,\"a\"\n10,3,,\"a\"\n\n,4,,\n")
}

func TestDurationsAreDays(t *testing.T) {
	for _, c := range []struct {
		code   string
		stored float64
		want   string
	}{
		{`d "d" hh:mm`, 1.5, "1.5"},
		{`dd:hh:mm:ss`, 70, "70"},
		{`[h]:mm:ss`, 1.5, "1.5"},
		{`d hh:mm AM/PM`, 45292, "2024-01-01"},
		{`d/m hh:mm`, 61, "1900-03-01"},
	} {
		w := workbookOf(t, map[string]any{"A1": c.stored}, func(f *excelize.File) {
			style, err := f.NewStyle(&excelize.Style{CustomNumFmt: &c.code})
			must(t, err)
			must(t, f.SetCellStyle("Sheet1", "A1", "A1", style))
		})
		expectCSV(t, w, cell.Unsettled, c.want+"\n")
	}
}
