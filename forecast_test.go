package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/credible/credible/internal/parallel"
)

// realSeries has the coverage, interval score and error of R's ets beside its values.
type realSeries struct {
	Group, Step       string
	Past, Future, ETS []float64
}

func (s realSeries) time(i int) string {
	switch start := time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC); s.Step {
	case "year":
		return strconv.Itoa(1960 + i)
	case "day":
		return start.AddDate(44, 0, i).Format(time.DateOnly)
	default:
		return start.AddDate(0, i*12/s.lag(), 0).Format(time.DateOnly)
	}
}

// lag is that of the naive forecast whose error is the series' unit.
func (s realSeries) lag() int { return max(1, map[string]int{"month": 12, "quarter": 4}[s.Step]) }

// score returns the coverage, the interval score and the error of the default forecast.
func (s realSeries) score() ([]float64, error) {
	table, args := "time,y\n", []string{"predict", "-", "--format", "json"}
	var unit float64
	for i, y := range s.Past {
		table += fmt.Sprintf("%s,%v\n", s.time(i), y)
		if i >= s.lag() {
			unit += math.Abs(y-s.Past[i-s.lag()]) / float64(len(s.Past)-s.lag())
		}
	}
	for i := range s.Future {
		args = append(args, "--at", s.time(len(s.Past)+i))
	}
	var answer struct {
		Predictions []struct {
			Mean  float64
			Lower float64 `json:"observation_lower"`
			Upper float64 `json:"observation_upper"`
		}
	}
	err := json.Unmarshal([]byte(execute(exec.Command(binary, args...), table).stdout), &answer)
	scores := make([]float64, 3)
	for i, p := range answer.Predictions {
		miss := max(p.Lower-s.Future[i], s.Future[i]-p.Upper, 0)
		if miss == 0 {
			scores[0]++
		}
		scores[1] += (p.Upper - p.Lower + 40*miss) / unit
		scores[2] += math.Abs(s.Future[i]-p.Mean) / unit
	}
	floats.Scale(1/float64(len(s.Future)), scores)
	return scores, err
}

// TestForecastsOfRealSeries logs the scores that docs/accuracy.md reports.
func TestForecastsOfRealSeries(t *testing.T) {
	var all []realSeries
	must(0, json.NewDecoder(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(shared(t, "data/forecast.json.gz"))))))).Decode(&all))
	scores := make([][]float64, len(all))
	must(0, parallel.Each(t.Context(), len(all), 1, func(i int) (err error) {
		scores[i], err = all[i].score()
		return err
	}))
	sums := map[string][]float64{} // ours, those of ets, and the count
	for i, s := range all {
		if sums[s.Group] == nil {
			sums[s.Group] = make([]float64, 7)
		}
		floats.Add(sums[s.Group], slices.Concat(scores[i], s.ETS, []float64{1}))
	}
	var coverage, interval, pointError []float64
	for _, group := range slices.Sorted(maps.Keys(sums)) {
		s := sums[group]
		coverage, interval, pointError = append(coverage, s[0]/s[6]), append(interval, s[1]/s[4]), append(pointError, s[2]/s[5])
		t.Logf("%-18s covers %.3f (ets %.3f), interval %.2f, error %.2f", group, s[0]/s[6], s[3]/s[6], s[1]/s[4], s[2]/s[5])
	}
	total := []float64{stat.Mean(coverage, nil), stat.GeometricMean(interval, nil), stat.GeometricMean(pointError, nil)}
	t.Logf("all: %.3f", total)
	if !(total[0] >= 0.92 && total[1] <= 0.89 && total[2] <= 0.96) {
		t.Error("the forecasts have got worse")
	}
}
