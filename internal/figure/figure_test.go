package figure

import (
	"bytes"
	"encoding/xml"
	"os/exec"
	"strings"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/credible/credible/internal/fixture"
)

// page returns a file that holds one line of text.
func page(extension, line string) *bytes.Buffer {
	format := formats[extension]
	canvas := format.canvas(vg.Point{X: 500, Y: 400})
	writeAbove(draw.New(canvas), lettering{Handler: plot.DefaultTextHandler, shows: format.shows}.style(9, ink), prose(line))
	var file bytes.Buffer
	fixture.Must(canvas.WriteTo(&file))
	return &file
}

func TestPDFHoldsUnicode(t *testing.T) {
	if _, err := exec.LookPath("pdftotext"); err != nil {
		t.Skip("this needs pdftotext")
	}
	const covered = `τ σ ± × – − … ∞ ² ° µ (Größe) Łódź длина \`
	command := exec.Command("pdftotext", "-enc", "UTF-8", "-", "-")
	command.Stdin = page(".pdf", covered+" 世 😀 \xff")
	if got, want := strings.TrimSpace(string(fixture.Must(command.Output()))), covered+" <U+4E16> <U+1F600> <0xFF>"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSVGIsValidWithAnyText(t *testing.T) {
	var svg struct {
		Text string `xml:"g>text"`
	}
	fixture.Must(0, xml.Unmarshal(page(".svg", "世😀<&\uffff\ufffe\xed\xa0\x80\x00\u009b").Bytes(), &svg))
	if want := "世😀<&<U+FFFF><U+FFFE><0xED><0xA0><0x80>␀<U+009B>"; svg.Text != want {
		t.Errorf("got %q, want %q", svg.Text, want)
	}
}

func TestPlusMinusRoundsToTheUncertainty(t *testing.T) {
	for want, c := range map[string][2]float64{
		"0.1921 ± 0.0042": {0.192134, 0.004213},
		"4030 ± 590":      {4031.5, 586.2},
		"1.23 ± 0.10":     {1.234, 0.0996},
		"0.0 ± 2.0":       {-0.01, 2},
		"3":               {3, 0},
	} {
		if got := plusMinus(c[0], c[1]); got != want {
			t.Errorf("%v: got %q, want %q", c, got, want)
		}
	}
}
