package chart

import (
	"image"
	"slices"
	"testing"
)

func TestAbbreviationsKeepWhatTellsNamesApart(t *testing.T) {
	var s Screen
	s.Reset(image.Pt(80, 1), Theme{})
	for _, c := range []struct {
		width       int
		names, want []string
	}{
		{14, []string{"intercept", "flipper_length_mm", "bill_length_mm"}, []string{"intercept", "flipper_lengt…", "bill_length_mm"}},
		{16, []string{"species[Chinstrap]", "species[Gentoo]"}, []string{"spec…[Chinstrap]", "species[Gentoo]"}},
		{10, []string{"temperature_north", "temperature_south"}, []string{"tem…_north", "tem…_south"}},
		{11, []string{"temperature_in_mean_celsius", "temperature_out_mean_celsius"}, []string{"…re_in_mea…", "…re_out_me…"}},
	} {
		var got []string
		for _, name := range c.names {
			got = append(got, s.Abbreviator(c.names).Fit(Plain(name), c.width).Text)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("in %d columns, %q became %q, want %q", c.width, c.names, got, c.want)
		}
	}
}

func TestAbbreviationsFitAndDiffer(t *testing.T) {
	names := []string{
		"species[Chinstrap]:flipper_length_mm", "species[Gentoo]:flipper_length_mm", "species[Gentoo]:bill_length_mm",
		"species[Gentoo]:bill_depth_mm", "flipper_length_mm^2", "flipper_length_mm^3", "体重の平均値の推定[北]", "体重の平均値の推定[南]",
	}
	for _, theme := range []Theme{{}, {ASCII: true}} {
		var s Screen
		s.Reset(image.Pt(80, 1), theme)
		if theme.ASCII {
			names = names[:6]
		}
		for width := 14; width < 40; width++ {
			seen := map[string]bool{}
			for _, name := range names {
				short := s.Abbreviator(names).Fit(Plain(name), width)
				if s.Width(short) > width || seen[short.Text] {
					t.Errorf("in %d columns, %s became %s", width, name, short.Text)
				}
				seen[short.Text] = true
			}
		}
	}
}
