package table

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/source"
)

func TestDatesThatOnlyAColumnShows(t *testing.T) {
	for _, c := range []struct{ name, order, cells, want string }{
		{"d", "", "24/01/30 24/01/31 24/02/01", "2024-01-30; 2024-01-31; 2024-02-01"},
		{"d", "", "98-12-31 99-01-01", "1998-12-31; 1999-01-01"},
		{"d", "", "24/01/01 24/01/02 24/01/03", "error…line 2…--date-order ymd"},
		{"d", "ymd", "24/01/01 24/01/02", "2024-01-01; 2024-01-02"},
		{"d", "dmy", "24/01/01 24/01/02", "2001-01-24; 2002-01-24"},
		{"d", "", "30/01/24 31/01/24 01/02/24", "2024-01-30; 2024-01-31; 2024-02-01"},
		{"d", "", "30-01-24 31-01-24 01-02-24", "error…line 2…not a date"},
		{"date", "", "20240229 20231231", "2024-02-29; 2023-12-31"},
		{"date", "", "2024060 2023365", "2024-02-29; 2023-12-31"},
		{"date", "", "2024060 2023366", "2024060; 2023366"},
		{"time", "", "202401311430 202401311445", "2024-01-31T14:30:00Z; 2024-01-31T14:45:00Z"},
		{"time", "", "1768521600 1768867200", "1768521600; 1768867200"},
		{"n", "", "20240130 20240131 20240201 20240202 20240203", "2024-01-30; 2024-01-31; 2024-02-01; 2024-02-02; 2024-02-03"},
		{"n", "", "20240131 20240130 20240201 20240202 20240203", "20240131; 20240130; 20240201; 20240202; 20240203"},
	} {
		file := c.name + "\n" + strings.ReplaceAll(c.cells, " ", "\n") + "\n"
		got := describe(t, source.Bytes("f", []byte(file)), Options{DateOrder: c.order})
		expect(t, strings.TrimPrefix(got, c.name+": "), c.want)
	}
}

func TestDatesWithoutAYearEndAsRecentlyAsTheyCan(t *testing.T) {
	now := time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)
	for stamps, want := range map[string]string{
		"Dec 28 06:00:01,Jan  2 06:00:01": "2026-12-28T06:00:01Z",
		"Dec 28 06:00:01,Jan 25 06:00:01": "2025-12-28T06:00:01Z",
		"Jan  2 06:00:01,Dec 28 06:00:01": "2027-01-02T06:00:01Z",
		"Feb 28 06:00:01,Feb 29 06:00:01": "2024-02-28T06:00:01Z",
	} {
		first, second, _ := strings.Cut(stamps, ",")
		got, _ := cell.ReadYearless([]byte(first), likeliestFirstDay([][]byte{[]byte(first), []byte(second)}, now))
		expect(t, cell.FormatDate(got), want)
	}
}

func TestSyslogDates(t *testing.T) {
	log := "Dec 31 06:00:01 4100\nJan  1 06:00:01 4200\n"
	got := describe(t, source.Bytes("f", []byte(log)), Options{Delimiter: "space", Header: "none", Columns: "date::2025-12-24,number"})
	expect(t, got[strings.Index(got, ": ")+2:], "2025-12-31T06:00:01Z 4100; 2026-01-01T06:00:01Z 4200")

	var twoYears strings.Builder
	for week := range 100 {
		fmt.Fprintf(&twoYears, "%s %d.5\n", time.Date(2025, 1, 7*week+1, 6, 0, 0, 0, time.UTC).Format(time.Stamp), week)
	}
	expect(t, describe(t, source.Bytes("f", []byte(twoYears.String())), Options{}), "error…has no year")
}
