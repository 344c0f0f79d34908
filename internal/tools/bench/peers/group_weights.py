"""Write only the intercept and slope of each group of a file."""
import sys

import polars as pl

slope = pl.cov("x", "y") / pl.var("x")
lines = pl.read_csv(sys.argv[1]).group_by("group").agg(intercept=pl.mean("y") - slope * pl.mean("x"), x=slope)
lines.unpivot(index="group", variable_name="name", value_name="mean").sort("group").write_csv(sys.stdout)
