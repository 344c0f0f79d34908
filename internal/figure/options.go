package figure

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/credible/credible/internal/text"
)

// Panel is a kind of plot.
type Panel string

// The kinds of panel.
const (
	Fit       Panel = "fit"
	SD        Panel = "sd"
	Residuals Panel = "residuals"
	Weights   Panel = "weights"
)

// PanelNames lists what [ParsePanels] accepts.
var PanelNames = []string{string(Fit), string(SD), string(Residuals), string(Weights)}

// ParsePanels reads a list such as "fit,residuals".
func ParsePanels(typed string) (panels []Panel, err error) {
	for name := range strings.SplitSeq(typed, ",") {
		i, err := text.Find("panel", strings.TrimSpace(name), PanelNames)
		if err != nil {
			return nil, err
		}
		if slices.Contains(panels, Panel(PanelNames[i])) {
			return nil, fmt.Errorf("%s is listed twice", PanelNames[i])
		}
		panels = append(panels, Panel(PanelNames[i]))
	}
	return panels, nil
}

var (
	sizePattern = regexp.MustCompile(`^(\d+\.?\d*)x(\d+\.?\d*) ?(mm|cm|in)$`)
	units       = map[string]vg.Length{"mm": vg.Millimeter, "cm": vg.Centimeter, "in": vg.Inch}
)

// ParseSize reads the size of a page, such as "120x90mm" or "7x5in".
func ParseSize(typed string) (vg.Point, error) {
	match := sizePattern.FindStringSubmatch(typed)
	if match == nil {
		return vg.Point{}, errors.New("for a figure write WIDTHxHEIGHT and then mm, cm or in, such as 120x90mm")
	}
	var sides [2]vg.Length
	for i := range sides {
		number, _ := strconv.ParseFloat(match[1+i], 64) // too many digits give infinity
		sides[i] = vg.Length(number) * units[match[3]]
		if sides[i] < 49.99*vg.Millimeter || sides[i] > 600.01*vg.Millimeter {
			return vg.Point{}, errors.New("each side must be from 50 to 600 mm (2 to 23.6 in)")
		}
	}
	return vg.Point{X: sides[0], Y: sides[1]}, nil
}

// format is a kind of file.
type format struct {
	canvas func(size vg.Point) vg.CanvasWriterTo
	shows  func(rune) bool
}

var formats = map[string]*format{
	".svg": {func(size vg.Point) vg.CanvasWriterTo { return vgsvg.New(size.X, size.Y) }, inXML},
	".pdf": {newPDF, inFont},
	".png": {newPNG, inFont},
}

func newPNG(size vg.Point) vg.CanvasWriterTo {
	return vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(size.X, size.Y), vgimg.UseDPI(200))}
}

func formatOf(name string) *format { return formats[strings.ToLower(filepath.Ext(name))] }

// CheckName returns an error unless a file's name ends in a known format.
func CheckName(name string) error {
	if formatOf(name) == nil {
		return fmt.Errorf("the name %q must end in .svg, .png or .pdf", name)
	}
	return nil
}
