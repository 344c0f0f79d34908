package tui

import (
	"os"
	"strings"
	"testing"
)

func TestAFilterIsEditedUndoneAndSaved(t *testing.T) {
	const rows = "day,site,x,y\n2026-01-01,a,1,2\n2026-01-02,b,2,9\n2026-01-03,a,3,4.2\n" +
		"2026-01-04,a,4,5\n2026-01-05,b,5,1\n2026-01-06,a,6,7\n"
	u := open(t, writeFile(t, rows), "y ~ x")
	t.Chdir(t.TempDir())
	u.keys("/").answer(`site = "a"`).sees("write ==").keys("esc")
	u.keys("/").answer(`site == "aa"`).sees("unknown level")
	u.keys("/").answer(`site %in% c("a", "a"), since 4d`).sees("3 rows, 3 filtered out")
	u.keys("u").sees("6 rows").keys("U a").answer("7 8").sees("[filtered]")
	if got := u.fit().Rows; got != "4 rows, 3 filtered out" {
		t.Errorf("after adding a row: %s", got)
	}
	u.keys("w").answer("out")
	saved, command := string(must(os.ReadFile("out-data.csv"))), u.session.Command().String()
	if saved != rows+"2026-01-03,a,7,8\n" || !strings.Contains(command, `--where 'site %in% c("a", "a")' --since 4d`) {
		t.Errorf("saved %q for %s", saved, command)
	}
}
