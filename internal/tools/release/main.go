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
	check(os.MkdirAll("dist", 0o755))
	var sums []byte
	for _, target := range targets {
		name := release(version, target)
		archive, err := os.ReadFile(filepath.Join("dist", name))
		check(err)
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join("dist", name))
	}
	check(os.WriteFile(filepath.Join("dist", "SHA256SUMS"), sums, 0o644))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// release builds one archive and returns its name.
func release(version, target string) string {
	system, architecture, _ := strings.Cut(target, "/")
	name := fmt.Sprintf("credible-%s-%s-%s", version, system, architecture)
	stage, err := os.MkdirTemp("", "release")
	check(err)
	defer func() { check(os.RemoveAll(stage)) }()
	top := filepath.Join(stage, name)
	check(os.CopyFS(filepath.Join(top, "docs"), os.DirFS("docs")))
	for _, page := range []string{"README.md", "CHANGELOG.md"} {
		contents, err := os.ReadFile(page)
		check(errors.Join(err, os.WriteFile(filepath.Join(top, page), contents, 0o644)))
	}
	build := exec.Command("go", "build", "-trimpath", "-o", top,
		"-ldflags", "-s -w -X github.com/credible/credible/internal/cli.version="+version, ".")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+architecture), os.Stderr
	check(build.Run())

	pack, extension := packTar, ".tar.gz"
	if system == "windows" {
		pack, extension = packZip, ".zip"
	}
	file, err := os.Create(filepath.Join("dist", name+extension))
	check(err)
	check(errors.Join(pack(file, os.DirFS(stage)), file.Close()))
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
