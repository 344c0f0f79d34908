package source

import (
	"bufio"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
)

// A gzipReader reads the members of a gzip file as one. It passes over zeros
// after a member, which tapes and block devices add.
type gzipReader struct {
	packed *bufio.Reader
	member gzip.Reader
	inside bool // a member has been started and not finished
}

func (r *gzipReader) Read(b []byte) (int, error) {
	if !r.inside {
		if err := r.nextMember(); err != nil {
			return 0, err
		}
	}
	n, err := r.member.Read(b)
	r.inside = !errors.Is(err, io.EOF)
	if !r.inside {
		return n, nil
	}
	return n, err
}

// nextMember returns io.EOF if only zeros are left.
func (r *gzipReader) nextMember() error {
	for {
		c, err := r.packed.ReadByte()
		if err != nil {
			return err
		}
		if c != 0 {
			break
		}
	}
	_ = r.packed.UnreadByte() // cannot fail after ReadByte
	err := r.member.Reset(r.packed)
	r.member.Multistream(false)
	return err
}
