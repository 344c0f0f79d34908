package records

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/source"
)

// A series is one result of a range query, or of an instant one.
type series struct {
	Metric map[string]string `json:"metric"`
	Values samples           `json:"values"`
	Value  *sample           `json:"value"`
}

// samples hands on each of a series' samples as it is read, and keeps none.
type samples struct {
	d     *decoder
	visit func(seconds float64, value []byte)
}

// UnmarshalJSONFrom reads an array of pairs.
func (s *samples) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	open, err := d.ReadToken()
	if err != nil || open.Kind() == 'n' {
		return err
	}
	if open.Kind() != '[' {
		return errors.New("not an array")
	}
	if err := s.d.eachItem(itemReader{closer: ']', decode: s.decode, take: s.take}); err != nil {
		return err
	}
	_, err = d.ReadToken()
	return err
}

func (s *samples) decode() error {
	var at sample
	err := json.UnmarshalDecode(s.d.Decoder, &at)
	if err == nil {
		s.visit(at.seconds, []byte(at.value))
	}
	return err
}

func (s *samples) take(pair *shape) bool {
	number, value := pair.values[0], pair.values[1]
	seconds, ok := cell.LongDecimal(number[:cap(number)], 0, len(number), '.') // the rest of the pair follows it
	if !ok || value[0] != '"' || slices.ContainsFunc(value, func(c byte) bool { return c == '\\' || c >= utf8.RuneSelf }) {
		return false
	}
	s.visit(seconds, value[1:len(value)-1])
	return true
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

// skipSeries checks the syntax of a series, without holding its samples in memory.
func (d *decoder) skipSeries() error {
	if d.PeekKind() != '{' {
		return d.skipWhole()
	}
	_, err := d.ReadToken()
	for err == nil && d.PeekKind() != '}' {
		if _, err = d.ReadToken(); err == nil {
			err = d.skipPairs()
		}
	}
	if err == nil {
		_, err = d.ReadToken()
	}
	return err
}

func (d *decoder) skipPairs() error {
	if d.PeekKind() != '[' {
		return d.skipWhole()
	}
	_, err := d.ReadToken()
	if err == nil {
		err = d.eachItem(itemReader{closer: ']', decode: d.skipWhole})
	}
	if err == nil {
		_, err = d.ReadToken()
	}
	return err
}

// eachSeries reads a reply in order. It visits the samples of a series, and then its labels.
func eachSeries(r *bufio.Reader, visit func(seconds float64, value []byte), done func(labels map[string]string)) error {
	d := newDecoder(r)
	d.feed.closer = ']'
	if err := enter(d, []string{"data", "result"}); err != nil {
		return err
	}
	for number := 1; d.PeekKind() != ']'; number++ {
		s := series{Values: samples{d, visit}}
		if err := json.UnmarshalDecode(d.Decoder, &s); err != nil {
			return fmt.Errorf(`series %d is not labels under "metric" and pairs like [1700000000, "2.5"] under "values"`, number)
		}
		if s.Value != nil {
			visit(s.Value.seconds, []byte(s.Value.value))
		}
		done(s.Metric)
	}
	return nil
}

// writeSeries writes a row for each sample: its time, its value, and the labels of its series.
func writeSeries(w io.Writer, in Input) (Summary, error) {
	var labels []map[string]string
	if err := eachSeries(in.reader(), func(float64, []byte) {}, func(set map[string]string) { labels = append(labels, set) }); err != nil {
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
	return summary, writeSamples(w, in, names, labels)
}

func writeSamples(w io.Writer, in Input, names []string, labels []map[string]string) error {
	out := bufio.NewWriterSize(w, blockBytes)
	var ending []byte // of each row of the current series; empty until the first
	err := eachSeries(in.reader(), func(seconds float64, value []byte) {
		if len(ending) == 0 {
			for _, name := range names {
				ending = cell.AppendQuoted(append(ending, ','), []byte(labels[0][name]))
			}
			ending = append(ending, '\n')
		}
		row := time.UnixMilli(int64(math.Round(seconds*1000))).UTC().AppendFormat(out.AvailableBuffer(), time.RFC3339Nano)
		row = append(row, ',')
		if !bytes.HasSuffix(value, []byte("Inf")) { // like NaN, it comes of dividing by zero, and is a gap in a graph
			row = cell.AppendQuoted(row, value)
		}
		_, _ = out.Write(append(row, ending...)) // Flush reports it
	}, func(map[string]string) {
		labels = labels[1:]
		ending = ending[:0]
	})
	return cmp.Or(err, out.Flush())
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
