package source

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// vanishingFile creates a temporary file that Windows deletes with its last handle.
func vanishingFile() (*os.File, error) {
	path := filepath.Join(os.TempDir(), "credible-"+rand.Text())
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}
