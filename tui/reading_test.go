package tui

import (
	"fmt"
	"strings"
	"testing"
)

func TestEnterAloneWalksTheTour(t *testing.T) {
	u := lesson(t).keys("T")
	for i, answer := range []string{
		"which makes 1.308", "latent sd 0.5547 → 0.4", "each weight is 0 ± 2", "1.778 → 0.6667",
		"correlation -0.73", "where the series says",
	} {
		u.sees(fmt.Sprintf("Tour %d/6", i+1)).keys("enter").sees(answer, "Enter goes on.").keys("enter")
	}
	u.sees("That is the tour")
}

func TestEnterAnswersTheTourAfterADetour(t *testing.T) {
	lesson(t).keys("T m enter up e end enter 5 enter").sees("latent sd 0.5547 → 0.4", "[1 Fit]")
}

func TestPickerShowsWhatIsInEachColumn(t *testing.T) {
	rows := "a,b,site,day,odd\n0,2,north,2026-03-01,01/02/2026\n0,1,north,2026-03-02,02/02/2026\n0,5,south,2026-03-03,03/02/2026\n" +
		"1.5,NA,north,2026-03-04,04/02/2026\n10,9,north,2026-03-10,05/02/2026\n"
	u := open(t, writeFile(t, rows), "b ~ a").keys("c").sees("b number ▇▇ ▇ ▇ 2, 1, 5, 9")
	if !strings.Contains(u.View(), "▇▃       ▃  0, 1.5, 10") {
		t.Errorf("three rows in the first tenth, one in the second and one in the last are not shown:\n%s", u.View())
	}
	u.keys("enter").sees("site 2 levels ▇▂ north, south", "day date", "2026-03-01, 2026-03-02")
}

func TestWeightsThatDoNotFitAreCounted(t *testing.T) {
	u := open(t, synthetic(t, 200, 30), "y ~ .")
	for _, view := range []string{"1", "2", "j j j j j j j j j j j j j j j"} {
		listed, counted := 0, 0
		left := map[bool]int{true: 49, false: 31}[view == "1"]
		for line := range strings.SplitSeq(u.keys(view).View(), "\n") {
			side := strings.Fields(strings.ReplaceAll(string([]rune(line + strings.Repeat(" ", 80))[left:]), "▸", ""))
			if len(side) > 3 && (side[0] == "intercept" || side[0][0] == 'x') {
				listed++
			} else if len(side) > 2 && side[2] == "more" && counted == 0 {
				must(fmt.Sscan(side[1], &counted))
			}
		}
		if listed < 3 || listed+counted != 31 {
			t.Errorf("%d weights are listed and %d counted, of 31:\n%s", listed, counted, u.View())
		}
	}
}

func TestLongNamesAreWholeWhereThereIsRoom(t *testing.T) {
	const north, south = "temperature_of_the_north_wall_in_c", "temperature_of_the_south_wall_in_c"
	u := open(t, writeFile(t, north+","+south+",y\n1,2,3\n2,1,5\n3,5,6\n4,3,9\n5,9,9\n6,1,9\n"), "y ~ .").resize(120, 40)
	side := ""
	for line := range strings.SplitSeq(u.View(), "\n") {
		side += string([]rune(line + strings.Repeat(" ", 120))[84:])
	}
	if _, posterior, _ := strings.Cut(side, "Posterior"); !strings.Contains(posterior, north) || !strings.Contains(posterior, south) {
		t.Errorf("a name is cut:\n%s", u.View())
	}
}
