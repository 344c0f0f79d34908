package table

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/credible/credible/internal/source"
)

const clean = "x|y: 1 2.5; 2 4; 3 -6.25"

func utf16Of(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

type form struct {
	name, file, want string
	options          Options
}

func checkForms(t *testing.T, forms []form) {
	for _, f := range forms {
		t.Run(f.name, func(t *testing.T) {
			expect(t, describe(t, source.Bytes("f", []byte(f.file)), f.options), f.want)
			expect(t, describe(t, source.Pipe("f", strings.NewReader(f.file)), f.options), f.want)
		})
	}
}

var formats = []form{
	{name: "commas", file: "x,y\n1,2.5\n2,4\n3,-6.25\n", want: clean},
	{name: "semicolons", file: "x;y\n1;2.5\n2;4\n3;-6.25\n", want: clean},
	{name: "tabs", file: "x\ty\n1\t2.5\n2\t4\n3\t-6.25\n", want: clean},
	{name: "bars", file: "x|y\n1|2.5\n2|4\n3|-6.25\n", want: clean},
	{name: "markdown", file: "| x | y |\n|---|--:|\n| 1 | 2.5 |\n| 2 | 4 |\n| 3 | -6.25 |\n", want: clean},
	{name: "fenced", file: "```csv\nx,y\n1,2.5\n2,4\n3,-6.25\n```\n", want: clean},
	{name: "single spaces", file: "x y\r\n1 2.5\r\n2 4\r\n3 -6.25\r\n", want: clean},
	{name: "aligned", file: "  x      y\n  1   2.5 \n  2   4\n  3  -6.25\n", want: clean},
	{name: "uneven tabs", file: "x\ty\n1\t\t2.5\n2\t\t4\n3\t\t-6.25\n", want: clean},
	{name: "tabs with a gap", file: "a\tb\tc\n1\t\t2\n3\t\t4\n5\t6\t7\n", want: "a|b|c: 1 _ 2; 3 _ 4; 5 6 7"},
	{name: "CRLF", file: "x,y\r\n1,2.5\r\n2,4\r\n3,-6.25\r\n", want: clean},
	{name: "CR", file: "x,y\r1,2.5\r2,4\r3,-6.25", want: clean},
	{name: "CR and a final LF", file: "x,y\r1,2.5\r2,4\r3,-6.25\n", want: clean},
	{name: "CR CR LF", file: "x,y\r\r\n1,2.5\r\r\n2,4\r\r\n3,-6.25\r\r\n", want: clean},
	{name: "mixed line ends", file: "x,y\n1,2.5\r\n2,4\n3,-6.25", want: clean},
	{name: "byte-order mark", file: "\ufeff\"x\",\"y\"\n01,2.5\n02,4\n003,-6.25\n", want: clean},
	{name: "UTF-16 LE", file: utf16Of(unicode.LittleEndian, "é\t日\r\n1\t2\r\n"), want: "é|日: 1 2"},
	{name: "UTF-16 BE", file: utf16Of(unicode.BigEndian, "é,日\n1,2\n"), want: "é|日: 1 2"},
	{name: "Windows-1252", file: "caf\xe9,y\nth\xe9,\x805\n", want: "café|y: 'thé' 5"},
	{name: "Windows-1252 at the end", file: "y,g\n1,caf\xe9", want: "y|g: 1 'café'"},
	{name: "UTF-8 at the end", file: "y,g\n1,café", want: "y|g: 1 'café'"},
	{name: "UTF-8 after much ASCII", file: "#" + strings.Repeat("-", 2000) + "\né,y\n1,2\n", want: "é|y: 1 2"},
	{name: "a meta tag in a cell", file: "é,y\n<meta charset=windows-1251>,2\n", want: "é|y: '<meta charset=windows-1251>' 2"},
	{name: "chosen delimiter", file: "x:y\n1:2\n", options: Options{Delimiter: ":"}, want: "x|y: 1 2"},
	{name: "semicolons in text", file: "g,y\na;b,1\nc;d,2\n", want: "g|y: 'a;b' 1; 'c;d' 2"},
	{name: "spaces in text", file: "New York,1\nSan Jose,2\n", want: "x|y: 'New York' 1; 'San Jose' 2"},
	{name: "numbers in text", file: "the name,y\nroom 1,1\nroom 2,2\n", want: "the name|y: 'room 1' 1; 'room 2' 2"},
	{name: "a sequence", file: "1\n2\n3\n", want: "y: 1; 2; 3"},
	{name: "one number", file: "7", want: "y: 7"},
	{name: "one column", file: "body mass\n1.5\n2\n", want: "body mass: 1.5; 2"},
	{name: "one column of commas", file: "m\n1,5\n2\n", want: "m: 1.5; 2"},
	{name: "one column or two", file: "m\n1,5\n2,5\n", want: "error…line 2…--decimal comma…--delimiter"},
	{name: "one column by flag", file: "m\n1,5\n2,5\n", options: Options{Decimal: "comma"}, want: "m: 1.5; 2.5"},
	{name: "one column of dates", file: "day\n2 Jan 2024\n3 Jan 2024\n", want: "day: 2024-01-02; 2024-01-03"},
	{name: "log of days", file: "2026-01-01 41%\n2026-01-02 43%\n", want: "x|y: 2026-01-01 41; 2026-01-02 43"},
	{
		name: "log of times",
		file: "2026-01-01 12:00:00 41\n2026-01-01 13:00:00 -1200\n",
		want: "x|y: 2026-01-01T12:00:00Z 41; 2026-01-01T13:00:00Z -1200",
	},
	{
		name: "log with zones",
		file: "t v\n2026-01-01 12:00:00 +0100 41\n2026-01-01 1:00 PM 5\n",
		want: "t|v: 2026-01-01T11:00:00Z 41; 2026-01-01T13:00:00Z 5",
	},
	{
		name: "log with date and time named",
		file: "date time v\n2026-01-01 12:00 41\n2026-01-01 13:00 5\n",
		want: "date time|v: 2026-01-01T12:00:00Z 41; 2026-01-01T13:00:00Z 5",
	},
	{name: "empty", file: "", want: "error: f: there is no data"},
	{name: "only comments", file: "# a\n\n", want: "error: f: there is no data"},
	{name: "only a header", file: "x,y\n", want: "error…no rows"},
	{name: "binary", file: "\x7fELF\x02\x01\x01\x00\x00\x00\x00", want: "error…binary"},
	{name: "old workbook", file: "\xd0\xcf\x11\xe0\xa1\xb1", want: "error….xls"},
	{name: "JSON", file: `[{"x":1,"y":2}]`, want: "x|y: 1 2"},
	{name: "sheet of a text file", file: "1\n", options: Options{Sheet: "2"}, want: "error…--sheet"},
}

var layouts = []form{
	{name: "title", file: "Annual report\n\nx,y\n1,2.5\n2,4\n3,-6.25\n", want: clean},
	{name: "padded title", file: "Report 2024,\n,\nx,y\n1,2.5\n2,4\n3,-6.25\n", want: clean},
	{name: "title with a comma", file: "Report, final\nx,y\n1,2.5\n2,4\n3,-6.25\n", want: clean},
	{name: "title over spaces", file: "A long title of words\nx y\n1 2.5\n2 4\n3 -6.25\n", want: clean},
	{name: "title and no header", file: "Readings\n1;2.5\n2;4\n3;-6.25\n", want: clean},
	{name: "title over one column", file: "Annual report\nm\n1\n2\n", want: "m: 1; 2"},
	{name: "notes", file: "Device,A7\nSamples,3\n\nx,y\n1,2.5\n2,4\n3,-6.25\n", want: clean},
	{name: "notes that start with a number", file: "Samples,3\n\nx,y\n1,2.5\n2,4\n3,-6.25\n", want: clean},
	{name: "narrow notes", file: "Samples,3\nRate,50\na,b,c\n1,2,3\n4,5,6\n7,8,9\n", want: "a|b|c: 1 2 3; 4 5 6; 7 8 9"},
	{name: "comments", file: "# it's \"odd\nx,y\n1,2.5\n# 9,9\n2,4\n  # note\n3,-6.25\n#end\n", want: clean + " skipped [4]"},
	{name: "row commented out", file: "x,y\n1,2.5\n#9,9\n2,4\n3,-6.25\n", want: clean + " skipped [3]"},
	{name: "labels with a hash", file: "c,y\n#ff0000,1\n#00ff00,2\n", want: "c|y: '#ff0000' 1; '#00ff00' 2"},
	{name: "header in a comment", file: "# made today\n# t v\n1 2\n3 4\n", want: "t|v: 1 2; 3 4"},
	{name: "open quote in a comment", file: "#\"a b\n6\n", want: "y: 6"},
	{name: "column named hash", file: "#,t,v\n1,2,3\n", want: "#|t|v: 1 2 3"},
	{name: "sep line", file: "sep=;\nx;y\n1;2,5\n2;4\n3;-6,25\n", want: clean},
	{name: "no header", file: "1,2.5\n2,4\n3,-6.25\n", want: clean},
	{name: "no header, three columns", file: "a,1,2\nb,3,4\n", want: "c1|c2|c3: 'a' 1 2; 'b' 3 4"},
	{name: "no header, first row missing", file: "NA,NA\n1,2\n3,4\n", want: "x|y: _ _; 1 2; 3 4"},
	{name: "no header, first row dirty", file: "a,about 2\nb,3\nc,4\n", want: `error…line 1…"about 2"`},
	{name: "units", file: "x,y\ns,m/s\n1,2.5\n2,4\n3,-6.25\n", want: clean},
	{name: "units among spaces", file: "x y\ns m\n1 2.5\n2 4\n3 -6.25\n", want: clean},
	{name: "title over a header of units' names", file: "My long title\ns m\n1 2\n3 4\n", want: "s|m: 1 2; 3 4"},
	{name: "gaps and then a dirty row", file: "x,y\n1,2\n\nfoo,bar\n3,4\n5,6\n", want: "error…line 4"},
	{name: "units of one column", file: "g,y\n,kg\na,1\nb,2\n", want: "g|y: 'a' 1; 'b' 2"},
	{name: "unknown units", file: "x,y\nfurlongs,fortnights\n1,2.5\n2,4\n3,-6.25\n", want: clean + " skipped [2]"},
	{name: "unknown unit of one column", file: "g,y\n,furlongs\na,1\nb,2\n", want: "g|y: 'a' 1; 'b' 2 skipped [2]"},
	{name: "groups", file: "Who,Values,\ng,a,b\nu,1,2\nv,3,4\n", want: "g|a|b: 'u' 1 2; 'v' 3 4"},
	{name: "a group for each column", file: "Details,Values\ng,a\nu,1\nv,3\n", want: "error…line 2…--header"},
	{name: "merged groups", file: "g,Values,\n,a,b\nu,1,2\nv,3,4\n", want: "g|a|b: 'u' 1 2; 'v' 3 4"},
	{name: "repeated groups", file: "L,L,R\na,b,c\n1,2,3\n", want: "a|b|c: 1 2 3"},
	{name: "a name that could mean missing", file: "site,Na\nu,1\nv,2\n", want: "site|Na: 'u' 1; 'v' 2"},
	{name: "years as names", file: "land,2019,2020\nu,1,2\nv,3,4\n", want: "land|2019|2020: 'u' 1 2; 'v' 3 4"},
	{name: "numbers as names", file: "t,400.5,500\n1,2,3\n4,5,6\n", want: "t|400.5|500: 1 2 3; 4 5 6"},
	{name: "pandas index", file: ",0,1\n0,5,6\n1,7,8\n", want: "row|0|1: 0 5 6; 1 7 8"},
	{name: "header by flag", file: "9,9\n10,20\n1,2\n", options: Options{Header: "2"}, want: "10|20: 1 2"},
	{name: "comment as header by flag", file: "# t,v\n# more\n1,2\n", options: Options{Header: "1"}, want: "t|v: 1 2"},
	{name: "header past the end", file: "1,2\n", options: Options{Header: "5"}, want: "error…--header"},
	{name: "no header by flag", file: "a,b\nc,d\n", options: Options{Header: "none"}, want: "x|y: 'a' 'b'; 'c' 'd'"},
	{name: "blank rows", file: "\nx,y\n\n1,2.5\n,\n2,4\n  \n3,-6.25\n,\n\n", want: clean},
	{name: "trailing separators", file: "x,y,\n1,2.5,\n2,4,\n3,-6.25,\n", want: clean},
	{name: "trailing separators in rows", file: "x,y\n1,2.5,\n2,4,\n3,-6.25,\n", want: clean},
	{name: "trailing separators in the header", file: "x,y,,\n1,2.5\n2,4\n3,-6.25\n", want: clean},
	{name: "empty first column", file: ",x,y\n,1,2.5\n,2,4\n,3,-6.25\n", want: clean},
	{name: "padding", file: " x , y \n 1 , 2.5\n2, \"4\" \n3,\u00a0-6.25\n", want: clean},
	{name: "quotes", file: "g,y\n\"a,b\",1\n\"c\n\"\"d\"\"\",2\n5\" nail,3\n", want: `g|y: 'a,b' 1; 'c␊"d"' 2; '5" nail' 3`},
	{name: "open quote", file: "g,y\na,1\n\"b,2\nc,3\n", want: "error…line 3…never closed"},
	{name: "stray quote", file: "g,y\na,1\n\"b,2\n\"c,3\n", want: "error…line 3…quote"},
	{name: "R write.csv", file: "\"\",\"a\"\n\"1\",5\n\"2\",6\n", want: "row|a: 1 5; 2 6"},
	{name: "R write.table", file: "\"a\" \"b\"\n\"1\" 5 6\n\"2\" 7 8\n", want: "row|a|b: 1 5 6; 2 7 8"},
	{name: "R write.table of one column", file: "\"a\"\n\"1\" 5\n\"2\" 7\n", want: "row|a: 1 5; 2 7"},
	{name: "R with tabs", file: "a\tb\nu v\t5\t6\nw\t7\t8\n", want: "row|a|b: 'u v' 5 6; 'w' 7 8"},
	{name: "names with spaces", file: "body mass   wing span\n1   2\n3   4\n", want: "body mass|wing span: 1 2; 3 4"},
	{name: "duplicate names", file: "x,x,x_2,,x\n1,2,3,4,5\n", want: "x|x_3|x_2|c4|x_4: 1 2 3 4 5"},
	{name: "wrapped name", file: "\"mass\n(kg)\",y\n1,2\n", want: "mass (kg)|y: 1 2"},
	{name: "escapes", file: "\x1b[2Jg,y\na\u202eb,1\n", want: "␛[2Jg|y: 'a<U+202E>b' 1"},
	{name: "too many cells", file: "x,y\n1,2\n3,4,5\n6,7\n", want: `error…line 3…3 cells…"5"`},
	{name: "decimal commas among commas", file: "x,y\n1,2,5\n2,3,5\n", want: "error…line 2…3 cells"},
	{name: "short row", file: "x,y\n1,2\n3\n4,5\n", want: "x|y: 1 2; 3 _; 4 5"},
	{name: "short row of words", file: "a b c\n1 2 3\n4 5\n6 7 8\n", want: "error…line 3…2 of 3"},
	{name: "totals", file: "x,y\n1,2.5\n2,4\n3,-6.25\nTotal,0.25\n", want: clean + " skipped [5]"},
	{name: "totals in a later column", file: "y,g\n1,a\n2,b\n3,TOTAL:\n", want: "y|g: 1 'a'; 2 'b' skipped [4]"},
	{name: "subtotals", file: "g,y\na,1\nb,2\nTotal,3\nc,4\nd,5\nTotal,9\n", want: "g|y: 'a' 1; 'b' 2; 'c' 4; 'd' 5 skipped [4 7]"},
	{name: "unlabelled totals", file: "g,y\na,1\nb,2\nc,4\n,7\n", want: "g|y: 'a' 1; 'b' 2; 'c' 4 skipped [5]"},
	{name: "foreign totals", file: "g,u,v\na,1,1\nb,2,1\nc,4,1\nYhteensä,7,3\n", want: "g|u|v: 'a' 1 1; 'b' 2 1; 'c' 4 1 skipped [5]"},
	{name: "longer label of totals", file: "g,y\na,1\nb,2\nTotal (all sites),3\n", want: "g|y: 'a' 1; 'b' 2 skipped [4]"},
	{name: "total as a level", file: "g,y\ntotal,1\npartial,2\ntotal,5\n", want: "g|y: 'total' 1; 'partial' 2; 'total' 5"},
	{name: "average as a level", file: "g,y\ngood,1\npoor,2\naverage,5\n", want: "g|y: 'good' 1; 'poor' 2; 'average' 5"},
	{
		name: "mean below names that never repeat",
		file: "g,y\na,1\nb,2\nc,3\nd,4\ne,5\nMean,3\n",
		want: "g|y: 'a' 1; 'b' 2; 'c' 3; 'd' 4; 'e' 5 skipped [7]",
	},
	{name: "mean and footnote", file: "x,y\n1,2.5\n2,4\n3,-6.25\nMean,0.1\n\nSource: a survey\n", want: clean + " skipped [5 7]"},
	{name: "joined files", file: "x,y\n1,2.5\n\ufeffx,y\n2,4\n3,-6.25\n", want: clean + " skipped [3]"},
}

var values = []form{
	{name: "decimal commas", file: "1;2,5\n2;4\n3;-6,25\n", want: clean},
	{name: "decimal commas among spaces", file: "1 2,5\n2 4,0\n3 -6,25\n", want: clean},
	{name: "quoted decimal commas", file: "x,y\n1,\"2,5\"\n2,4\n3,\"-6,25\"\n", want: clean},
	{name: "thousands commas", file: "y\tz\n1,234\t1\n2,000.5\t2\n", want: "y|z: 1234 1; 2000.5 2"},
	{name: "thousands points", file: "y;z\n1.234;1\n2,5;2\n", want: "y|z: 1234 1; 2.5 2"},
	{name: "unsettled comma", file: "x,y\n1,7\n2,\"1,234\"\n", want: `error: f, line 3, column "y": "1,234"…--decimal`},
	{name: "comma by flag", file: "x;y\n1;1,234\n", options: Options{Decimal: "comma"}, want: "x|y: 1 1.234"},
	{name: "point by flag", file: "x;y\n1;1,234\n", options: Options{Decimal: "point"}, want: "x|y: 1 1234"},
	{name: "three decimals", file: "x,y\n1,1.234\n", want: "x|y: 1 1.234"},
	{name: "three decimals beside a comma", file: "x\ty\n1,5\t1.234\n", want: `error…"1.234"…--decimal`},
	{name: "three decimals beside a point", file: "x;y\n1.5;1.234\n", want: "x|y: 1.5 1.234"},
	{name: "both marks", file: "x;y\n1;1.5\n2;2,5\n3;3.5\n", want: `error…line 3…"2,5"…decimal point`},
	{name: "one unit", file: "x,y\n1,2.5 kg\n2,4 kg\n3,-6.25 kg\n", want: clean},
	{name: "two units", file: "x,y\n1,2 kg\n2,400 g\n", want: `error…"2 kg" is not a number`},
	{name: "labels with digits", file: "g,y\n1A,1\n2A,2\n", want: "g|y: '1A' 1; '2A' 2"},
	{
		name: "missing",
		file: "x,y\n#N/A,1\n2,NA\n3,n/a\n4,***\n5,#DIV/0!\n6,NaN\n7,\n8,9\n",
		want: "x|y: _ 1; 2 _; 3 _; 4 _; 5 _; 6 _; 7 _; 8 9",
	},
	{name: "missing levels", file: "g,y\nNa,1\nNA,2\nNone,3\nK,4\n", want: "g|y: 'Na' 1; _ 2; 'None' 3; 'K' 4"},
	{name: "empty column", file: "x,y\n1,\n2,\n", want: "x|y: 1 _; 2 _"},
	{
		name: "dirty",
		file: "x,y\n1,2\n2,about 1.5\n3,4\n",
		want: `error: f, line 3, column "y": "about 1.5" is not a number; correct the cell or leave it empty`,
	},
	{name: "dirty first row", file: "g,y\na,oops\nb,2\nc,3\n", want: `error…line 2…"oops"`},
	{name: "half dirty", file: "x,y\n1,2\n2,high\n3,low\n4,5\n", want: `error…line 3…"high"`},
	{name: "mostly limits", file: "x,y\n1,<5\n2,<5\n3,<5\n4,7\n", want: `error…line 2…"<5"`},
	{name: "infinite", file: "x,y\n1,inf\n2,3\n", want: `error…line 2…"inf"`},
	{name: "earliest fault", file: "x,y\n1,2\n2,b\na,3\n4,5,6\n7,8\n", want: `error…line 3…"b"`},
	{name: "day first", file: "d,y\n01/02/2024,1\n13/02/2024,2\n", want: "d|y: 2024-02-01 1; 2024-02-13 2"},
	{name: "month first", file: "d,y\n1/2/24,1\n1/13/24,2\n", want: "d|y: 2024-01-02 1; 2024-01-13 2"},
	{name: "unsettled order", file: "d,y\n01.01.2024,1\n01.02.2024,2\n", want: "error…line 3…--date-order"},
	{name: "order by flag", file: "d,y\n01/02/2024,1\n", options: Options{DateOrder: "mdy"}, want: "d|y: 2024-01-02 1"},
	{name: "both orders", file: "d,y\n13/02/2024,1\n02/13/2024,2\n", want: "error…line 3…order (dmy)"},
	{name: "named zones", file: "d,y\n2024-01-31 12:00 CST,1\n2024-02-01 12:00 CST,2\n", want: "error…line 2…not a date"},
	{name: "year first or last", file: "d,y\n24-01-31,1\n24-02-01,2\n", want: "error…line 2…--date-order ymd"},
	{name: "no such day", file: "d,y\n2023-02-28,1\n2023-02-29,2\n", want: "error…line 3…not a date"},
}

func TestFormats(t *testing.T) { checkForms(t, formats) }
func TestLayouts(t *testing.T) { checkForms(t, layouts) }
func TestValues(t *testing.T)  { checkForms(t, values) }

func TestGzip(t *testing.T) {
	packed := string(gzipOf(t, []byte(formats[0].file)))
	checkForms(t, []form{
		{name: "whole", file: packed, want: clean},
		{name: "UTF-16 inside", file: string(gzipOf(t, []byte(utf16Of(unicode.LittleEndian, formats[0].file)))), want: clean},
		{name: "cut short", file: packed[:len(packed)-6], want: "error…cut short"},
	})
}

func TestLimits(t *testing.T) {
	checkForms(t, []form{
		{name: "long first row", file: strings.Repeat("7", 2*maxRowBytes+1), want: "error…line 1…limit of 4 MB"},
		{
			name: "long later row",
			file: strings.Repeat("1,2\n", 99) + strings.Repeat("7", maxRowBytes+2*blockBytes),
			want: "error…line 100…limit of 4 MB",
		},
		{name: "columns", file: strings.Repeat("1,", maxColumns) + "1\n", want: "error…limit of 16384 columns"},
	})
	if _, err := source.File(t.TempDir()); err == nil || !strings.Contains(err.Error(), "folder") {
		t.Errorf("a folder gave %v", err)
	}
	if _, err := source.File(filepath.Join(t.TempDir(), "absent")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("an absent file gave %v", err)
	}
	if _, err := Open(t.Context(), source.Bytes("f", []byte("x,y\n")), Options{}); !errors.Is(err, source.ErrNoRows) {
		t.Errorf("a lone header gave %v", err)
	}
}

func TestBadOptionsNameTheirFlag(t *testing.T) {
	for flag, o := range map[string]Options{
		"--delimiter": {Delimiter: "ab"}, "--decimal": {Decimal: "dot"}, "--date-order": {DateOrder: "ydm"}, "--header": {Header: "0"},
	} {
		if err := o.Validate(); err == nil || !strings.Contains(err.Error(), flag) {
			t.Errorf("%+v gave %v", o, err)
		}
	}
}

func referenceFile(t *testing.T, name string) *Table {
	s, err := source.File(filepath.Join("../../../shared/data", name))
	if errors.Is(err, os.ErrNotExist) {
		t.Skip("the reference data is absent")
	}
	must(t, err)
	return opened(t, s)
}

func TestRealFiles(t *testing.T) {
	for name, want := range map[string]struct {
		rows, columns int
		second        string
	}{
		"real/GLB.Ts+dSST.csv": {143, 19, "Jan"},
		"real/Howell1.csv":     {544, 4, "weight"},
		"real/anscombe.csv":    {11, 9, "x1"},
		"real/co2_mm_mlo.csv":  {798, 8, "month"},
		"real/mtcars.csv":      {32, 12, "mpg"},
		"real/penguins.csv":    {344, 8, "island"},
		"real/thuesen.txt":     {24, 2, "short.velocity"},
		"nist/filip.csv":       {82, 2, "x"},
		"draws/learned-1.csv":  {2500, 10, "accept_stat__"},
	} {
		table := referenceFile(t, name)
		all, err := scanAll(t, table, Request{Fields: allFields(table)})
		must(t, err)
		if columns := table.Columns(); len(all.rows) != want.rows || len(columns) != want.columns || columns[1].Name != want.second {
			t.Errorf("%s: %d rows of %v, want %v", name, len(all.rows), columns, want)
		}
	}
}

func TestCSVSpectrum(t *testing.T) {
	const names = "comma_in_quotes empty empty_crlf escaped_quotes json newlines newlines_crlf quotes_and_newlines simple simple_crlf utf8"
	for name := range strings.FieldsSeq(names) {
		table := referenceFile(t, "csv-spectrum/csvs/"+name+".csv")
		var got, want []map[string]string
		must(t, table.eachRow(t.Context(), func(r *row, _ int) error {
			cells := map[string]string{}
			for _, c := range table.columns {
				cells[c.Name] = string(r.cell(c.position))
			}
			got = append(got, cells)
			return nil
		}))
		expected, err := os.ReadFile("../../../shared/data/csv-spectrum/json/" + name + ".json")
		must(t, err)
		must(t, json.Unmarshal(expected, &want))
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
