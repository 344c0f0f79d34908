"""Write the columns of `credible fit --by` for a line in each group of a file."""
import sys

import polars as pl
from scipy.special import stdtr, stdtrit

sums = dict(n=pl.len(), mx=pl.mean("x"), my=pl.mean("y"), vx=pl.var("x"), vy=pl.var("y"), cov=pl.cov("x", "y"))
group, n, mx, my, vx, vy, cov = pl.read_csv(sys.argv[1]).group_by("group").agg(**sums)
slope, freedom = cov / vx, n - 2
r_squared, t = slope * cov / vy, stdtrit(freedom, 0.975)
error = (vy * (1 - r_squared) / freedom / vx).sqrt()


def weight(name, mean, scale):
    return pl.select(
        group=group,
        name=pl.lit(name),
        mean=mean,
        sd=scale * (freedom / (freedom - 2)).sqrt(),
        lower=mean - t * scale,
        upper=mean + t * scale,
        positive=stdtr(freedom, mean / scale),
        r_squared=r_squared,
    )


intercepts = weight("intercept", my - slope * mx, error * (vx * (n - 1) / n + mx * mx).sqrt())
pl.concat([intercepts, weight("x", slope, error)]).sort("group").write_csv(sys.stdout)
