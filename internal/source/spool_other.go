//go:build !windows

package source

import (
	"errors"
	"os"
)

// vanishingFile creates a temporary file and unlinks it at once.
func vanishingFile() (*os.File, error) {
	file, err := os.CreateTemp("", "credible-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
