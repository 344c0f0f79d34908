package xlsx

import (
	"math"
	"regexp"
	"strings"
	"time"
)

// A display is what a style makes of a stored number.
type display uint8

const (
	asNumber display = iota // or as a time of day or elapsed hours, which stay in days
	asDate
	asDays // days with no month or year, as in d "d" hh:mm: a duration, or the day of a date
)

// longestDuration is in days. As a date, it falls in 1927.
const longestDuration = 10000

// showsDate reports whether a number in a style is a date.
func (w *Workbook) showsDate(style int, days float64) bool {
	return w.displayOf(style) == asDate || w.displayOf(style) == asDays && math.Abs(days) > longestDuration
}

func (w *Workbook) displayOf(style int) display {
	if style < 0 || style >= len(w.displays) {
		return asNumber
	}
	return w.displays[style]
}

// readFormats learns how each style shows a number.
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
	literals := regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|am/pm`)
	minutes := regexp.MustCompile(`h[^a-z]*mm?|mm?[^a-z]*s`)
	custom := map[int]display{}
	for _, f := range part.Custom {
		code := literals.ReplaceAllString(strings.ToLower(f.Code), "")
		custom[f.ID] = customDisplay(minutes.ReplaceAllString(code, ""))
	}
	for _, style := range part.Styles {
		shown, isCustom := custom[style.ID]
		if !isCustom && isBuiltInDate(style.ID) {
			shown = asDate
		}
		w.displays = append(w.displays, shown)
	}
	return nil
}

// customDisplay reads a format code that has lost its literals and its minutes.
func customDisplay(code string) display {
	has := func(part string) bool { return strings.Contains(code, part) }
	switch {
	case has("y"), has("mmm"), has("ddd"), has("d") && has("m"):
		return asDate
	case has("d"):
		return asDays
	}
	return asNumber
}

// isBuiltInDate reports whether a predefined format shows a day, and not only a time.
func isBuiltInDate(id int) bool {
	return 14 <= id && id <= 17 || id == 22 || 27 <= id && id <= 31 || id == 36 || 50 <= id && id <= 58
}

// isoDays reads a strict workbook's time without a date, such as 06:00:00, or its duration, such as PT30H, as days.
func isoDays(content string) (days float64, ok bool) {
	if clock, isDuration := strings.CutPrefix(content, "PT"); isDuration {
		elapsed, err := time.ParseDuration(strings.ToLower(clock))
		return elapsed.Hours() / 24, err == nil
	}
	for _, noDate := range []string{"1899-12-30", "1899-12-31", "T"} {
		content = strings.TrimPrefix(content, noDate)
	}
	moment, err := time.Parse(time.TimeOnly, strings.TrimSuffix(content, "Z"))
	return moment.Sub(time.Date(0, time.January, 1, 0, 0, 0, 0, time.UTC)).Hours() / 24, err == nil
}
