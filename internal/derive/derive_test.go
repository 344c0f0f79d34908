package derive_test

import (
	"fmt"
	"testing"

	"github.com/credible/credible/internal/derive"
	"github.com/credible/credible/internal/fixture"
	"github.com/credible/credible/regression"
)

func TestDerivationIsExact(t *testing.T) {
	d := derive.New(fixture.Fit(t, "x,y\n0.1,1\n0.2,2\n0.3,2\n", "", regression.Scale(0.5), regression.Known(0.1)))
	// Λ = 4I + 100·[3 0.6; 0.6 0.14], whose determinant is 1872.
	const want = "[[304 60] [60 18]] [[500] [110]] [[1/104 -5/156] [-5/156 19/117]] [[50/39] [215/117]]"
	if got := fmt.Sprint(d.Precision, d.Pull, d.Covariance, d.Mean); got != want {
		t.Error(got)
	}
}
