package main

import (
	"flag"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the outputs shown in the docs")

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```\n")
	// A command may go on after a backslash, or with a here-document.
	shownCommand = regexp.MustCompile(`(?ms)^\$ ([^\n]*<<'EOF'\n.*?^EOF|(?:[^\n]*\\\n)*[^\n]*)\n`)
	number       = regexp.MustCompile(`-?\d+\.\d{8,}(?:e-?\d+)?`)
	link         = regexp.MustCompile(`\]\(([^):#]+)[)#]`)
)

func pages() []string { return append(must(filepath.Glob("docs/*.md")), "README.md") }

// TestDocsShowRealOutput runs each console block of a page in order, in an empty directory.
func TestDocsShowRealOutput(t *testing.T) {
	ran := 0
	for _, page := range pages() {
		dir, shown := t.TempDir(), string(must(os.ReadFile(page)))
		actual := consoleBlock.ReplaceAllStringFunc(shown, func(block string) string {
			transcript := "```console\n"
			for _, command := range shownCommand.FindAllStringSubmatch(block, -1) {
				transcript += command[0] + shell(t, dir, "exec 2>&1\n"+command[1]).stdout
				ran++
			}
			return transcript + "```\n"
		})
		if *update {
			must(0, os.WriteFile(page, []byte(actual), 0o644))
		} else if !sameButForRounding(shown, actual) {
			t.Errorf("%s is out of date; run go test . -update and read the difference", page)
		}
	}
	if ran == 0 {
		t.Error("no command was found in the docs")
	}
}

// sameButForRounding allows the last digits of long numbers to differ between processors.
func sameButForRounding(a, b string) bool {
	return number.ReplaceAllString(a, "#") == number.ReplaceAllString(b, "#") &&
		slices.EqualFunc(number.FindAllString(a, -1), number.FindAllString(b, -1), func(x, y string) bool {
			return math.Abs(must(strconv.ParseFloat(x, 64))/must(strconv.ParseFloat(y, 64))-1) < 1e-8
		})
}

func TestDocsLinkToFilesThatExist(t *testing.T) {
	for _, page := range pages() {
		for _, target := range link.FindAllStringSubmatch(string(must(os.ReadFile(page))), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), target[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}

// TestLibraryFromAnotherModule builds the README's program against this checkout.
func TestLibraryFromAnotherModule(t *testing.T) {
	_, program, _ := strings.Cut(string(must(os.ReadFile("README.md"))), "```go\n")
	program, _, _ = strings.Cut(program, "```")
	const module = "github.com/credible/credible"
	dir := t.TempDir()
	write(t, dir, "main.go", "package main\nimport (\"fmt\"; \"log\"; \""+module+"/regression\")\nfunc main() {\n"+program+"}\n")
	write(t, dir, "go.mod", "module stranger\nrequire "+module+" v0.0.0\nreplace "+module+" => "+strconv.Quote(must(os.Getwd()))+"\n")
	write(t, dir, "go.sum", string(must(os.ReadFile("go.sum"))))
	if got := shell(t, dir, "go run -mod=mod ."); got.stdout != "0.5547 1.1435\n" || strings.Count(program, "\n") >= 10 {
		t.Errorf("%d lines gave %+v", strings.Count(program, "\n"), got)
	}
}

func TestImportsRunOneWay(t *testing.T) {
	// A package may import only those before it.
	order := strings.Fields(`internal/noquery internal/tools/must internal/tools/ptytest internal/parallel internal/kernel
		internal/dd internal/numeric internal/text internal/drift regression plotdata internal/ascii internal/cell
		internal/source internal/xlsx internal/records internal/columnar internal/table internal/formula internal/examples
		internal/dataset internal/residual internal/recipe
		internal/analysis internal/fixture internal/diagnose internal/inverse internal/limits internal/derive internal/audit
		internal/scene internal/report internal/figure internal/export tui/session tui/chart tui/views tui internal/cli
		internal/tools/bench internal/tools/record internal/tools/release`)
	const prefix = "github.com/credible/credible/"
	listing := shell(t, ".", `go list -f '{{.ImportPath}} {{join .Imports " "}}' ./internal/... ./regression ./plotdata ./tui/...`).stdout
	if listing == "" {
		t.Fatal("no packages were listed")
	}
	for line := range strings.Lines(listing) {
		paths := strings.Fields(line)
		place := slices.Index(order, strings.TrimPrefix(paths[0], prefix))
		if place < 0 {
			t.Errorf("%s has no place in the order", paths[0])
		}
		for _, path := range paths[1:] {
			if name, ours := strings.CutPrefix(path, prefix); ours && slices.Index(order, name) >= place {
				t.Errorf("%s imports %s", paths[0], name)
			}
		}
	}
}
