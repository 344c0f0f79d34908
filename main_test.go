package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
)

// binary is the program, built as a user would build it.
var binary string

func TestMain(m *testing.M) {
	dir := must(os.MkdirTemp("", "credible"))
	binary = filepath.Join(dir, "credible")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	if output, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		panic(fmt.Sprint(err, string(output)))
	}
	must(0, os.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH")))
	must(0, os.Setenv("LC_ALL", "C.UTF-8"))
	status := m.Run()
	must(0, os.RemoveAll(dir))
	os.Exit(status)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type outcome struct {
	stdout, stderr string
	status         int
}

func execute(command *exec.Cmd, stdin string) outcome {
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	if stdin != "" {
		command.Stdin = strings.NewReader(stdin)
	}
	if err, exit := command.Run(), new(exec.ExitError); err != nil && !errors.As(err, &exit) {
		panic(err)
	}
	return outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

func credible(stdin string, args ...string) outcome {
	return execute(exec.Command(binary, args...), stdin)
}

// shell runs a script in a directory, with the program on the path.
func shell(t testing.TB, dir, script string) outcome {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("this needs bash")
	}
	command := exec.Command("bash", "-c", script)
	command.Dir = dir
	return execute(command, "")
}

// at returns the value at a path such as "weights.0.mean" in JSON output.
func (o outcome) at(t testing.TB, path string) any {
	t.Helper()
	var value any
	if err := json.Unmarshal([]byte(o.stdout), &value); err != nil {
		t.Fatalf("%v in %.300q; status %d: %s", err, o.stdout, o.status, o.stderr)
	}
	for key := range strings.SplitSeq(path, ".") {
		found := false
		switch container := value.(type) {
		case map[string]any:
			value, found = container[key]
		case []any:
			if i, err := strconv.Atoi(key); err == nil && i < len(container) {
				value, found = container[i], true
			}
		}
		if !found {
			t.Fatalf("there is no %s in %.2000s", path, o.stdout)
		}
	}
	return value
}

// expect checks values by path. Numbers match to a relative tolerance, or an absolute one for 0.
func (o outcome) expect(t testing.TB, tolerance float64, values map[string]any) {
	t.Helper()
	for path, want := range values {
		got := o.at(t, path)
		x, isNumber := got.(float64)
		if y, ok := want.(float64); ok && isNumber && (math.Abs(x-y) <= tolerance*math.Abs(y) || (y == 0 && math.Abs(x) <= tolerance)) {
			continue
		}
		if got != want {
			t.Errorf("%s = %v, want %v", path, got, want)
		}
	}
}

// shared returns a path in the reference material beside the checkout, or skips the test.
func shared(t testing.TB, path string) string {
	path = must(filepath.Abs(filepath.Join("..", "shared", path)))
	if _, err := os.Stat(path); err != nil {
		t.Skip("the reference data are not here")
	}
	return path
}
