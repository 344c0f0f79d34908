"""Fit a line to one file, and write the columns of `credible solve` for each reading of another, by Fieller's theorem."""
import sys

import numpy as np
import polars as pl
from line import Line
from scipy.special import stdtrit

fit, y = Line(sys.argv[1]), pl.read_csv(sys.argv[2], columns=["y"])["y"].to_numpy()
k = stdtrit(fit.freedom, 0.975) ** 2 * fit.variance
rise, a = y - fit.level, fit.slope**2 - k / fit.sxx
crossing, middle = fit.centre + rise / fit.slope, fit.centre + rise * (fit.slope / a)
latent, observation = (np.sqrt(rise**2 * (k / fit.sxx) + a * k * (noise + 1 / fit.n)) / a for noise in (0, 1))
pl.DataFrame(
    dict(
        y=y,
        crossings=crossing,
        latent_from=middle - latent,
        latent_to=middle + latent,
        observation_from=middle - observation,
        observation_to=middle + observation,
        extrapolated=(crossing < fit.low) | (crossing > fit.high),
    )
).with_columns(reached=pl.lit("yes"), line=pl.int_range(2, len(y) + 2)).write_csv(sys.stdout)
