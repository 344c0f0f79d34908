package records

import (
	"bytes"
	"strings"

	"github.com/credible/credible/internal/ascii"
)

// Each function here returns the end of something that starts at text[at], or -1 if that is not there or not valid.

// valueEnd takes a scalar, or an array of scalars on one line.
func valueEnd(text []byte, at int) int {
	if at == len(text) || text[at] != '[' {
		return scalarEnd(text, at)
	}
	if bytes.HasPrefix(text[at:], []byte("[]")) {
		return at + 2
	}
	for {
		at++
		for at < len(text) && text[at] == ' ' {
			at++
		}
		at = scalarEnd(text, at)
		switch {
		case at < 0 || at == len(text):
			return -1
		case text[at] == ']':
			return at + 1
		case text[at] != ',':
			return -1
		}
	}
}

func stringEnd(text []byte, at int) int {
	for at++; at < len(text) && text[at] >= ' '; at++ {
		switch {
		case text[at] == '"':
			return at + 1
		case text[at] != '\\':
		case at+1 < len(text) && strings.IndexByte(`"\/bfnrt`, text[at+1]) >= 0:
			at++
		case at+5 >= len(text) || text[at+1] != 'u' || len(bytes.TrimLeft(text[at+2:at+6], "0123456789abcdefABCDEF")) > 0:
			return -1
		}
	}
	return -1
}

func scalarEnd(text []byte, at int) int {
	if at == len(text) {
		return -1
	}
	switch text[at] {
	case '"':
		return stringEnd(text, at)
	case 'n', 't', 'f':
		for _, word := range [...]string{"null", "true", "false"} {
			if bytes.HasPrefix(text[at:], []byte(word)) {
				return at + len(word)
			}
		}
		return -1
	}
	return numberEnd(text, at)
}

func numberEnd(text []byte, at int) int {
	if text[at] == '-' {
		at++
	}
	end := digitsEnd(text, at)
	if end < 0 || text[at] == '0' && end > at+1 {
		return -1
	}
	if end < len(text) && text[end] == '.' {
		end = digitsEnd(text, end+1)
	}
	if end < 0 || end+1 >= len(text) || text[end] != 'e' && text[end] != 'E' {
		return end
	}
	if text[end+1] == '+' || text[end+1] == '-' {
		end++
	}
	return digitsEnd(text, end+1)
}

func digitsEnd(text []byte, at int) int {
	end := at
	for ; end+8 <= len(text); end += 8 {
		if others := ascii.NonDigits(ascii.WordAt(text, end) ^ ascii.Zeros); others != 0 {
			end += ascii.FirstMarked(others)
			break
		}
	}
	for end < len(text) && ascii.IsDigit(text[end]) {
		end++
	}
	if end == at {
		return -1
	}
	return end
}
