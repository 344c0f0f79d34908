package ascii

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestSearchesMatchALoopOverBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := bytes.Repeat([]byte("x"), rapid.IntRange(0, 150).Draw(t, "lead"))
		text = append(text, rapid.SliceOf(rapid.SampledFrom([]byte("a7,\n \t\r\x00\x8a\xac"))).Draw(t, "text")...)
		text = append(text, '\n')
		var marks []int32
		for i, c := range text {
			if c == ',' || c == '\n' {
				marks = append(marks, int32(i))
			}
		}
		if got := AppendMarks(nil, text, ','); !slices.Equal(got, marks) {
			t.Errorf("AppendMarks gave %v, want %v", got, marks)
		}
		if got := IndexEither(text, 0, ',', '\n'); got != int(marks[0]) {
			t.Errorf("IndexEither gave %d, want %d", got, marks[0])
		}
		if got, want := IndexBlank(text, 0), bytes.IndexAny(text, " \t\r\n"); got != want {
			t.Errorf("IndexBlank gave %d, want %d", got, want)
		}
		if got, want := Prefix(text), slices.IndexFunc(append(text, 0xff), func(c byte) bool { return c >= 0x80 }); got != want {
			t.Errorf("Prefix gave %d, want %d", got, want)
		}
	})
}
