package records

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/source"
)

// A series is one result of a range query, or of an instant one.
type series struct {
	Metric map[string]string `json:"metric"`
	Values []sample          `json:"values"`
	Value  *sample           `json:"value"`
}

type sample struct {
	seconds float64
	value   string
}

// UnmarshalJSONFrom reads [seconds, "value"].
func (s *sample) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if open, err := d.ReadToken(); err != nil || open.Kind() != '[' {
		return errors.New("not a pair")
	}
	if err := errors.Join(json.UnmarshalDecode(d, &s.seconds), json.UnmarshalDecode(d, &s.value)); err != nil {
		return err
	}
	_, err := d.ReadToken() // the library checks that this ends the pair
	return err
}

// eachSeries visits the series of a reply in order.
func eachSeries(r io.Reader, visit func(s series)) error {
	d := jsontext.NewDecoder(r, tolerant...)
	if err := enter(d, []string{"data", "result"}); err != nil {
		return err
	}
	for number := 1; d.PeekKind() != ']'; number++ {
		var s series
		if err := json.UnmarshalDecode(d, &s); err != nil {
			return fmt.Errorf(`series %d is not labels under "metric" and pairs like [1700000000, "2.5"] under "values"`, number)
		}
		if s.Value != nil {
			s.Values = append(s.Values, *s.Value)
		}
		visit(s)
	}
	return nil
}

// writeSeries writes a row for each sample: its time, its value, and the labels of its series.
func writeSeries(w io.Writer, in Input) (Summary, error) {
	var labels []map[string]string
	if err := eachSeries(in.reader(), func(s series) { labels = append(labels, s.Metric) }); err != nil {
		return Summary{}, err
	}
	if len(labels) == 0 {
		return Summary{}, source.NoRows("the query matched no series; check its labels and its range of time")
	}
	names, key := nameLabels(labels)
	if len(names)+2 > in.MaxColumns {
		return Summary{}, fmt.Errorf("the series have more than the limit of %d labels", in.MaxColumns)
	}
	summary := Summary{Columns: []Column{{Name: "time", Strings: true}, {Name: "value", Numbers: true}}}
	for _, name := range names {
		summary.Columns = append(summary.Columns, Column{Name: name, Label: true, Incidental: name != key})
	}
	out := bufio.NewWriterSize(w, blockBytes)
	err := eachSeries(in.reader(), func(s series) {
		var ending []byte
		for _, name := range names {
			ending = cell.AppendQuoted(append(ending, ','), []byte(labels[0][name]))
		}
		labels = labels[1:]
		for _, at := range s.Values {
			row := time.UnixMilli(int64(math.Round(at.seconds*1000))).UTC().AppendFormat(out.AvailableBuffer(), time.RFC3339Nano)
			row = append(row, ',')
			if !strings.HasSuffix(at.value, "Inf") { // like NaN, it comes of dividing by zero, and is a gap in a graph
				row = cell.AppendQuoted(row, []byte(at.value))
			}
			_, _ = out.Write(append(append(row, ending...), '\n')) // Flush reports it
		}
	})
	if err != nil {
		return Summary{}, err
	}
	return summary, out.Flush()
}

// nameLabels returns the names of the labels, and that of one which tells several series apart.
// If none does alone, it adds a label that joins those which vary.
func nameLabels(labels []map[string]string) (names []string, key string) {
	values := map[string]map[string]int{}
	for _, set := range labels {
		for name, value := range set {
			if values[name] == nil {
				values[name] = map[string]int{}
			}
			values[name][value]++
		}
	}
	names = slices.Sorted(maps.Keys(values))
	if len(labels) == 1 {
		return names, ""
	}
	if at := slices.IndexFunc(names, func(name string) bool { return len(values[name]) == len(labels) }); at >= 0 {
		return names, names[at]
	}
	for key = "series"; values[key] != nil; {
		key += "_"
	}
	for i, set := range labels {
		var parts []string
		for _, name := range names {
			if value, ok := set[name]; ok && values[name][value] < len(labels) {
				parts = append(parts, name+"="+value)
			}
		}
		labels[i] = map[string]string{key: "{" + strings.Join(parts, ", ") + "}"}
		maps.Copy(labels[i], set)
	}
	return append(names, key), key
}
