package cell

import (
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestNumberSpellings(t *testing.T) {
	for text, want := range map[string]float64{
		".5": 0.5, "5.": 5, "+007": 7, "-1.5E3": -1500, "1.5D+03": 1500, "−2": -2, "(3.5)": -3.5, "3-": -3, "41%": 41,
		"$1,234.50": 1234.5, "-€5": -5, "$-5": -5, "5\u00a0€": 5, "R$ 5": 5, "1 234.5": 1234.5, "1’234": 1234,
		"1\u202f234": 1234, "12,34,567": 1234567, "１２．５": 12.5,
	} {
		if got, ok := ReadNumber([]byte(text), DecimalPoint); !ok || got != want {
			t.Errorf("%q read as %v, %v; want %v", text, got, ok, want)
		}
	}
	for _, text := range []string{
		"", "-", ".", "e5", "1e", "1e999", "inf", "NaN", "0x10", "1_000",
		"--1", "1.2.3", "1,23", "0,123", "1,2345", "1 2", "1,234 567", "10²", "$5%", "1-2",
	} {
		if got, ok := ReadNumber([]byte(text), DecimalPoint); ok {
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
			"2024-01-31 15:30:00+01", "20240131T143000Z", "1/31/2024 2:30 PM",
			"Wed Jan 31 14:30:00 UTC 2024", "Wed, 31 Jan 2024 14:30:00 GMT"},
		"2024-01-31T14:30:00.25Z": {"2024-01-31T14:30:00.250Z", "2024-01-31 14:30:00,25"},
	} {
		for _, text := range spellings {
			if got, ok := ParseDate(text); !ok || FormatDate(got) != want {
				t.Errorf("%q read as %s, %v; want %s", text, FormatDate(got), ok, want)
			}
		}
	}
	for _, text := range []string{
		"", "2024", "20240131", "01/02/2024", "24-01-31", "2023-02-29", "2024-13-01", "2024-01-31T25:00", "2024-01-31T",
		"2024-01-31 13:00 PM", "2024-01-31 12:00 CST", "2024-01-31 12:60", "May", "12:30", "2024.01", "1.2.10", "2024-01-31 12:00+15:00",
	} {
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

// Whatever the standard library reads as RFC 3339 is the same instant here, and a stray byte among the digits makes it no date.
func FuzzISODate(f *testing.F) {
	f.Add(int64(1706711400), uint32(250_000_000), int8(22), uint8(5), byte(':'))
	f.Add(int64(-1), uint32(1), int8(0), uint8(18), byte(0xb9))
	f.Fuzz(func(t *testing.T, seconds int64, nanoseconds uint32, quarters int8, at uint8, stray byte) {
		moment := time.Unix(seconds%3e10, int64(nanoseconds)).In(time.FixedZone("", 900*int(quarters%56)))
		text := []byte(moment.Format(time.RFC3339Nano))
		want := float64(moment.Unix()) + float64(moment.Nanosecond())/1e9
		if got, ok := ReadDate(text, Unsettled); !ok || got != want {
			t.Errorf("%s read as %v, %v; want %v", text, got, ok, want)
		}
		at %= 18
		if text[at]-'0' < 10 && (stray >= 0x80 || stray == ';') {
			text[at] = stray
			if got, ok := ReadDate(text, Unsettled); ok {
				t.Errorf("%q read as %v", text, got)
			}
		}
	})
}
