package source

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A container is how a source wraps its text.
type container int

const (
	plainText container = iota // readable at any offset
	wideText                   // UTF-16
	gzipped
	zipped
)

// magicBytes is enough of a source's start to tell its container.
const magicBytes = 4

func containerOf(start []byte) container {
	switch {
	case bytes.HasPrefix(start, []byte("\x1f\x8b")):
		return gzipped
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		return zipped
	}
	if _, name, _ := charset.DetermineEncoding(start[:min(len(start), magicBytes)], ""); strings.HasPrefix(name, "utf-16") {
		return wideText
	}
	return plainText
}

// unwrap returns the text inside r, in an encoding whose ASCII bytes stand for themselves.
// It decodes from the named encoding unless that is nil, or a byte-order mark shows another.
func unwrap(r io.Reader, c container, named encoding.Encoding) (io.Reader, error) {
	if c == gzipped {
		r = &gzipReader{packed: bufio.NewReaderSize(r, 64<<10)}
	}
	if named != nil {
		return transform.NewReader(r, unicode.BOMOverride(named.NewDecoder())), nil
	}
	if c == plainText {
		return r, nil
	}
	buffered := bufio.NewReader(r)
	start, err := buffered.Peek(magicBytes)
	if err != nil && err != io.EOF {
		return nil, err
	}
	if containerOf(start) != wideText {
		return buffered, nil
	}
	enc, _, _ := charset.DetermineEncoding(start, "")
	return enc.NewDecoder().Reader(buffered), nil
}

// otherFormats names the files that people mistake for tables, and gives the ways that each can start.
var otherFormats = map[string][]string{
	"an old .xls or a password-protected workbook": {"\xd0\xcf\x11\xe0"},

	"a compressed archive": {"PK\x03\x04"},
	"a zstd archive":       {"\x28\xb5\x2f\xfd"},
	"an xz archive":        {"\xfd7zXZ"},
	"a bzip2 archive":      {"BZh9"},
	"a Parquet file":       {"PAR1\x15"},
	"a PDF document":       {"%PDF-"},
	"XML":                  {"<?xml"},
	"a web page":           {"<!DOCTYPE", "<!doctype", "<html"},
	"JSON":                 {`{"`, "[{", "{\n", "[\n"},
}

// CheckIsText refuses a source whose first bytes are not those of a text table.
func CheckIsText(start []byte) error {
	const remedy = "; save the table as CSV or .xlsx"
	for name, magics := range otherFormats {
		if slices.ContainsFunc(magics, func(magic string) bool { return bytes.HasPrefix(start, []byte(magic)) }) {
			return errors.New("this is " + name + remedy)
		}
	}
	controls := 0
	start = start[:min(len(start), 4096)]
	for _, c := range start {
		if c < ' ' && (c < '\t' || c > '\r') && c != '\x1b' && c != '\x1f' {
			controls++
		}
	}
	if controls > 2 && controls > len(start)/50 {
		return errors.New("this is a binary file, not a table" + remedy)
	}
	return nil
}
