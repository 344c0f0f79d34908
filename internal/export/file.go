package export

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/credible/credible/internal/parallel"
)

// WriteFile writes to where a path leads. A file is written under another name and then renamed, so a failure leaves any
// old one whole. Once ctx is done it returns promptly, without waiting for write, and leaves nothing behind.
func WriteFile(ctx context.Context, path string, write func(io.Writer) error) error {
	var err error
	if IsStream(path) {
		err = unlessDone(ctx, func() error { return writeStream(path, write) })
	} else {
		err = replaceFile(ctx, path, write)
	}
	if err == nil {
		return nil
	}
	if failed, ok := err.(*fs.PathError); ok { //nolint:errorlint // only a bare one, which would name the temporary file
		err = failed.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// IsStream reports whether a path leads to something that takes bytes but cannot be replaced: standard output, a FIFO or a device.
func IsStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir() || isStandardOutput(path)
}

func isStandardOutput(path string) bool {
	info, err := os.Stat(path)
	out, outErr := os.Stdout.Stat()
	return err == nil && outErr == nil && os.SameFile(info, out)
}

func writeStream(path string, write func(io.Writer) error) error {
	if isStandardOutput(path) { // opening it again would lose its place in a file
		return writeBuffered(os.Stdout, write)
	}
	stream, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return cmp.Or(writeBuffered(stream, write), stream.Close())
}

func replaceFile(ctx context.Context, path string, write func(io.Writer) error) error {
	target, err := followLinks(path)
	if err != nil {
		return err
	}
	old, statErr := os.Stat(target)
	if statErr == nil && old.IsDir() {
		return errors.New("it is a folder")
	}
	folder, _ := filepath.Split(target)
	file, err := os.OpenFile(folder+".credible-"+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if statErr == nil {
		err = file.Chmod(old.Mode().Perm())
	}
	if err == nil {
		err = unlessDone(ctx, func() error { return writeBuffered(file, write) })
	}
	err = cmp.Or(err, file.Close())
	if err == nil {
		err = os.Rename(file.Name(), target)
	}
	if err != nil {
		_ = os.Remove(file.Name()) // the first failure is the one to report
	}
	return err
}

// followLinks returns the end of a chain of symbolic links. Unlike [filepath.EvalSymlinks], it allows that end not to exist yet.
func followLinks(path string) (string, error) {
	const most = 40
	for range most {
		if info, err := os.Lstat(path); err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, nil //nolint:nilerr // creating the file reports any real fault
		}
		next, err := os.Readlink(path)
		if err != nil {
			return "", err
		}
		if !filepath.IsAbs(next) {
			folder, _ := filepath.Split(path)
			next = folder + next // cleaning would misplace .. after a linked folder
		}
		path = next
	}
	return "", errors.New("its symbolic links form a loop")
}

func writeBuffered(w io.Writer, write func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(w, 64<<10)
	return cmp.Or(write(buffered), buffered.Flush())
}

// unlessDone waits for work, or abandons it when ctx is done.
func unlessDone(ctx context.Context, work func() error) error {
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() { done <- err }()
		defer parallel.Recover(&err)
		err = work()
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
