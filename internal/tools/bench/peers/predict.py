"""Fit a line to one file, and write the columns of `credible predict` for each row of another."""
import sys

import polars as pl
from line import Line
from scipy.special import stdtrit

fit, x = Line(sys.argv[1]), pl.col("x")
t, sd = float(stdtrit(fit.freedom, 0.975)), (fit.freedom / (fit.freedom - 2)) ** 0.5
mean = fit.level + fit.slope * (x - fit.centre)
leverage = 1 / fit.n + (x - fit.centre) ** 2 / fit.sxx
latent, observation = (fit.variance * leverage).sqrt(), (fit.variance * (1 + leverage)).sqrt()
pl.scan_csv(sys.argv[2], row_index_name="line", row_index_offset=2).select(
    x,
    mean=mean,
    latent_sd=sd * latent,
    observation_sd=sd * observation,
    latent_lower=mean - t * latent,
    latent_upper=mean + t * latent,
    observation_lower=mean - t * observation,
    observation_upper=mean + t * observation,
    extrapolated=~x.is_between(fit.low, fit.high),
    observed="y",
    line="line",
).sink_csv(sys.stdout)
