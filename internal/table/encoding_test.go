package table

import (
	"bytes"
	"strings"
	"testing"

	"github.com/credible/credible/internal/source"
)

func TestEncodings(t *testing.T) {
	const japanese = "g|y\n\x90\xac|1\n\x83\x7c|2\n" // the second name ends in the delimiter's byte
	packed := string(gzipOf(t, []byte("y\n1\n")))
	checkForms(t, []form{
		{name: "named", file: japanese, options: Options{Encoding: "Shift_JIS"}, want: "g|y: '成' 1; 'ポ' 2"},
		{name: "not named", file: "g,y\n\x90\xac,1\n\x8f\xac,2\n", want: `error…line 2, column "g"…--encoding`},
		{name: "wrongly named", file: "g,y\na,1\n\x90,2\n", options: Options{Encoding: "sjis"}, want: "error…line 3…--encoding"},
		{name: "unknown name", file: "y\n1\n", options: Options{Encoding: "runes"}, want: "error…--encoding"},
		{name: "a mark outranks the name", file: "\ufeffé\n1\n", options: Options{Encoding: "gbk"}, want: "é: 1"},
		{name: "UTF-16 with no mark", file: "\xe9\x00\n\x001\x00", options: Options{Encoding: "utf-16le"}, want: "é: 1"},
		{name: "stray after a mark", file: "\ufeffg,y\n\xe9,1\n", want: "error…line 2…--encoding"},
		{name: "stray in a number", file: "é\n1\n2\n3\xb0\n", want: "error…line 4…--encoding"},
		{name: "a late mark is text", file: "g,y\n\xff\xfe,1\n", want: "g|y: 'ÿþ' 1"},
		{name: "saved stray", file: "é\n5\xb0\n", options: Options{Columns: "text"}, want: "é: '5<0xB0>'"},
		{name: "padded gzip", file: packed + "\x00\x00\x00" + string(gzipOf(t, []byte("2\n"))) + "\x00", want: "y: 1; 2"},
		{name: "gzip and rubbish", file: packed + "\x00rubbish at the end", want: "error…damaged"},
	})
}

// The first name falls on each side of the end of a block in turn, and the stray byte comes blocks later.
func TestFirstBytesDecideForEveryBlock(t *testing.T) {
	const header, plain = "g,note,y\n", "a,b,1\n"
	filler := strings.Repeat(plain, blockBytes/len(plain)-4)
	for _, c := range []struct{ first, last, want string }{
		{"é,b,1\n", "a,\xb0,1\né,b,1\n", "'é'"},
		{"\xe9,b,1\n", "é,b,1\n", "'Ã©'"},
	} {
		for shift := -3; shift < 2; shift++ {
			note := strings.Repeat("b", blockBytes+shift-len(header+filler+"a,,1\n"))
			data := []byte(header + filler + "a," + note + ",1\n" + c.first + filler + filler + c.last)
			for _, s := range []*source.Source{source.Bytes("f", data), source.Pipe("f", bytes.NewReader(data))} {
				all, err := scanAll(t, opened(t, s), Request{Fields: []Field{{}}, Last: true})
				must(t, err)
				expect(t, all.rows[len(filler)/len(plain)+1]+all.rows[len(all.rows)-1], "'é'"+c.want)
			}
		}
	}
}

func TestSavedStrayByteKeepsTheEncoding(t *testing.T) {
	var saved bytes.Buffer
	read := opened(t, source.Bytes("f", []byte("note,g,y\na,é,1\n\xb0,é,2\n")))
	options, err := read.Save(t.Context(), &saved, Changes{Omits: func(line int) bool { return line == 2 }})
	must(t, err)
	expect(t, options.Encoding+" "+saved.String(), "utf-8 note,g,y\n\xb0,é,2\n")
}
