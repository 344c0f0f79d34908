// Release builds archives of the program and its manual in dist/, without cgo.
// Run it from the top of the checkout:
//
//	go run ./internal/tools/release [OS/ARCH...]
package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/credible/credible/internal/tools/must"
)

const allTargets = "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64"

func main() {
	log.SetFlags(0)
	targets := os.Args[1:]
	if len(targets) == 0 {
		targets = strings.Fields(allTargets)
	}
	version := "devel"
	if described, err := exec.Command("git", "describe", "--tags", "--always", "--dirty").Output(); err == nil {
		version = strings.TrimSpace(string(described))
	}
	must.Do(os.MkdirAll("dist", 0o755))
	var sums []byte
	for _, target := range targets {
		name := release(version, target)
		archive := must.Get(os.ReadFile(filepath.Join("dist", name)))
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join("dist", name))
	}
	must.Do(os.WriteFile(filepath.Join("dist", "SHA256SUMS"), sums, 0o644))
}

// release builds one archive and returns its name.
func release(version, target string) string {
	system, architecture, _ := strings.Cut(target, "/")
	name := fmt.Sprintf("credible-%s-%s-%s", version, system, architecture)
	stage := must.Get(os.MkdirTemp("", "release"))
	defer func() { must.Do(os.RemoveAll(stage)) }()
	top := filepath.Join(stage, name)
	must.Do(os.CopyFS(filepath.Join(top, "docs"), os.DirFS("docs")))
	for _, page := range []string{"README.md", "CHANGELOG.md"} {
		must.Do(os.WriteFile(filepath.Join(top, page), must.Get(os.ReadFile(page)), 0o644))
	}
	build := exec.Command("go", "build", "-trimpath", "-o", top,
		"-ldflags", "-s -w -X github.com/credible/credible/internal/cli.version="+version, ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+architecture)
	build.Stderr = os.Stderr
	must.Do(build.Run())

	pack, extension := packTar, ".tar.gz"
	if system == "windows" {
		pack, extension = packZip, ".zip"
	}
	file := must.Get(os.Create(filepath.Join("dist", name+extension)))
	must.Do(errors.Join(pack(file, os.DirFS(stage)), file.Close()))
	return name + extension
}

func packTar(w io.Writer, files fs.FS) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	return errors.Join(archive.AddFS(files), archive.Close(), compressed.Close())
}

func packZip(w io.Writer, files fs.FS) error {
	archive := zip.NewWriter(w)
	return errors.Join(archive.AddFS(files), archive.Close())
}
