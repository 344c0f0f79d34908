package source

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestAFileGivesOneVersionOrAnError(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, size := range []int{1 << 20, 5 << 20} {
		original := bytes.Repeat([]byte("1.5,2.5\n"), size/8+3)
		altered := func(places ...int) []byte {
			content := slices.Clone(original)
			for _, at := range places {
				content[at] = '7'
			}
			return content
		}
		for name, change := range map[string]struct {
			content           []byte
			renamed, survives bool
		}{
			"touched":            {content: original, survives: true},
			"added to":           {content: slices.Concat(original, []byte("3,4\n")), survives: true},
			"replaced":           {content: altered(0), renamed: true, survives: true},
			"truncated":          {content: original[:size-pageBytes]},
			"rewritten":          {content: altered(8, size-2*pageBytes)},
			"rewritten and more": {content: slices.Concat(altered(8, size-2*pageBytes), original)},
		} {
			for _, readFirst := range []int{size / 2, len(original)} { // in the first pass, or between two
				path := filepath.Join(t.TempDir(), "data.csv")
				check(os.WriteFile(path, original, 0o600))
				check(os.Chtimes(path, time.Time{}, time.Unix(1e9, 0)))
				s, err := File(path)
				check(err)
				got := make([]byte, len(original))
				_, err = s.ReadAt(got[:readFirst], 0)
				check(err)
				if s.Outdated() {
					t.Errorf("%s: outdated too soon", name)
				}
				if change.renamed {
					check(os.WriteFile(path+".new", change.content, 0o600))
					if os.Rename(path+".new", path) != nil {
						check(s.Close())
						continue // Windows does not replace an open file
					}
				} else {
					check(os.WriteFile(path, change.content, 0o600))
				}
				from := readFirst % len(original)
				_, err = io.ReadFull(io.NewSectionReader(s, int64(from), s.Size()), got[from:])
				survives := change.survives || size < memoryLimit
				if survives && (err != nil || !bytes.Equal(got, original)) || !survives && !errors.Is(err, ErrChanged) || !s.Outdated() {
					t.Errorf("%d bytes, %s after %d: error %v, outdated %v", size, name, readFirst, err, s.Outdated())
				}
				check(s.Close())
			}
		}
	}
}
