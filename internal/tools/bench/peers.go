//go:build unix

package main

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/tools/must"
)

//go:embed peers/*.py
var scripts embed.FS

// preparePeers puts the peers' scripts among the inputs, and installs a Python for them unless one was given.
func (b *bench) preparePeers() {
	for _, path := range must.Get(fs.Glob(scripts, "peers/*")) {
		must.Do(os.WriteFile(filepath.Join(b.dir, filepath.Base(path)), must.Get(scripts.ReadFile(path)), 0o644))
	}
	if b.python == "" {
		b.python = filepath.Join(b.dir, "peers", "bin", "python")
		must.Get(b.run("test -d peers || micromamba create -y -q -p ./peers -c conda-forge "+
			"python numpy scipy polars python-duckdb pandas scikit-learn arviz-stats", nil, 20*time.Minute))
	}
	fmt.Print("Peers: ")
	must.Get(b.run("python versions.py", os.Stdout, b.limit))
}

// inflate reads a gzip file as Credible does, and does nothing with the text.
func inflate(path string) {
	ctx := context.Background()
	stream := must.Get(must.Get(source.File(path)).Text(ctx)).Stream(true)
	for buffer := make([]byte, 256<<10); ; {
		size, err := stream.Fill(ctx, buffer)
		must.Do(err)
		if size < len(buffer) {
			return
		}
	}
}
