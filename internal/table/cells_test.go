package table

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestNumberSpellings(t *testing.T) {
	for text, want := range map[string]float64{
		".5": 0.5, "5.": 5, "+007": 7, "-1.5E3": -1500, "1.5D+03": 1500, "−2": -2, "(3.5)": -3.5, "3-": -3, "41%": 41,
		"$1,234.50": 1234.5, "-€5": -5, "$-5": -5, "5\u00a0€": 5, "R$ 5": 5, "1 234.5": 1234.5, "1’234": 1234,
		"1\u202f234": 1234, "12,34,567": 1234567, "１２．５": 12.5,
	} {
		if got, ok := parseNumber([]byte(text), decimalPoint); !ok || got != want {
			t.Errorf("%q read as %v, %v; want %v", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "-", ".", "e5", "1e", "1e999", "inf", "NaN", "0x10", "1_000", "--1", "1.2.3", "1,23", "0,123", "1,2345", "1 2", "1,234 567", "10²", "$5%", "1-2"} {
		if got, ok := parseNumber([]byte(text), decimalPoint); ok {
			t.Errorf("%q read as %v", text, got)
		}
	}
	if got, ok := ParseNumber(" 1.234 "); !ok || got != 1.234 {
		t.Errorf("ParseNumber gave %v, %v", got, ok)
	}
	if got, ok := ParseNumber("1,234"); ok {
		t.Errorf("ParseNumber guessed %v", got)
	}
}

func TestDateSpellings(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2024-01-31": {"2024-01-31", "2024/1/31", "2024.01.31", "31.01.2024", "1/31/24", "31 Jan 2024", "31-JAN-24", "31st January 2024",
			"January 31, 2024", "Wed, 31 Jan 2024", "2024-Jan-31", "2024年1月31日", "2024-01-30T24:00", "2024-01-31 12:00 am"},
		"2024-09-01": {"2024-09", "Sept 2024"},
		"1969-12-31": {"31/12/69"},
		"2024-01-31T14:30:00Z": {"2024-01-31T14:30", "2024-01-31 14:30:00Z", "2024-01-31T20:00:00+05:30", "2024-01-31 09:30:00 -0500",
			"2024-01-31 15:30:00+01", "20240131T143000Z", "1/31/2024 2:30 PM", "Wed Jan 31 14:30:00 UTC 2024", "Wed, 31 Jan 2024 14:30:00 GMT"},
		"2024-01-31T14:30:00.25Z": {"2024-01-31T14:30:00.250Z", "2024-01-31 14:30:00,25"},
	} {
		for _, text := range spellings {
			if got, ok := ParseDate(text); !ok || FormatDate(got) != want {
				t.Errorf("%q read as %s, %v; want %s", text, FormatDate(got), ok, want)
			}
		}
	}
	for _, text := range []string{"", "2024", "20240131", "01/02/2024", "24-01-31", "2023-02-29", "2024-13-01", "2024-01-31T25:00", "2024-01-31T",
		"2024-01-31 13:00 PM", "2024-01-31 12:00 CST", "2024-01-31 12:60", "May", "12:30", "2024.01", "1.2.10", "2024-01-31 12:00+15:00"} {
		if got, ok := ParseDate(text); ok {
			t.Errorf("%q read as %s", text, FormatDate(got))
		}
	}
}

func TestDatesRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seconds := float64(rapid.Int64Range(-6e16, 25e16).Draw(t, "microseconds")) / 1e6
		if -1 < seconds && seconds < 0 {
			seconds-- // in the last second of 1969, a float is finer than a fraction of that second
		}
		if got, ok := ParseDate(FormatDate(seconds)); !ok || got != seconds {
			t.Fatalf("%v became %s and then %v", seconds, FormatDate(seconds), got)
		}
	})
}

// decimalTexts favours what is hard to round: full precision, and ties between two floats.
var decimalTexts = rapid.OneOf(
	rapid.StringMatching(`-?[0-9]{0,9}\.[0-9]{1,10}`),
	rapid.StringMatching(`-?[0-9]{0,10}\.[0-9]{6}`),
	rapid.StringMatching(`[-+]?[0-9]{1,21}\.?`),
	rapid.StringMatching(`-?0{0,3}[0-9]{1,4}\.0{0,9}[0-9]{0,19}([eE][-+]?[0-3]?[0-9])?`),
	rapid.Map(rapid.Float64Range(-1e6, 1e6), func(f float64) string { return strconv.FormatFloat(f, 'e', 18, 64) }),
	rapid.Custom(func(t *rapid.T) string {
		odd, places := rapid.Uint64Range(1<<52, 1<<53-1).Draw(t, "m")*2+1, rapid.IntRange(0, 3).Draw(t, "places")
		return strconv.FormatUint(odd*powersOfFive[places]+rapid.Uint64Range(0, 2).Draw(t, "nudge")-1, 10) + "e-" + strconv.Itoa(places)
	}),
)

func TestShortcutsMatchTheGeneralPathAndStrconv(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(decimalTexts, 100, 200).Draw(t, "texts")
		wrapping := rapid.SampledFrom([]string{"@;0\n", "\"@\";\"0\"\n", " @;0\n", "@\r\n", "@\n"}).Draw(t, "wrapping")
		as := rapid.SampledFrom([]convention{decimalPoint, decimalComma}).Draw(t, "convention")
		spelled := func(text string) string { return strings.Replace(text, ".", string(as.point()), 1) }
		file := "y;z\n"
		for _, text := range texts {
			file += strings.Replace(wrapping, "@", spelled(text), 1)
		}
		table, err := Open(ctx, Bytes("f", []byte(file)), Options{Delimiter: ";", Header: "1", Decimal: []string{first: "point", second: "comma"}[as]})
		if err != nil {
			t.Fatal(err)
		}
		batch, err := table.newBatcher(Request{Fields: []Field{{}}}).parse(ctx, chunk{[]byte(file), 1, len(texts) + 1}, 0)
		if err != nil {
			t.Fatal(err)
		}
		for i, text := range texts {
			want, _ := strconv.ParseFloat(text, 64)
			general, _ := parseNumber([]byte(spelled(text)), as)
			if got := batch.Values[0][i]; math.Float64bits(got) != math.Float64bits(want) || math.Float64bits(general) != math.Float64bits(want) {
				t.Fatalf("%s: scanned %v, general path %v, strconv %v", text, got, general, want)
			}
		}
	})
}

func TestWholeNumbersBeforeAnyDecimalMark(t *testing.T) {
	var want []string
	for i := range 3000 {
		want = append(want, strconv.Itoa(i*i*i-5000))
	}
	expect(t, describe(t, Bytes("f", []byte(strings.Join(want, "\n"))), Options{}), "y: "+strings.Join(want, "; "))
}
