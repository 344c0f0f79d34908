"""Fit a line to a file, and write a number of draws of its weights and noise."""
import sys

import numpy as np
import polars as pl
from line import Line

fit, count, random = Line(sys.argv[1]), int(sys.argv[2]), np.random.default_rng(1)
sigma = np.sqrt(fit.freedom * fit.variance / random.chisquare(fit.freedom, count))
slope = fit.slope + sigma * random.normal(0, fit.sxx**-0.5, count)
intercept = fit.level + sigma * random.normal(0, fit.n**-0.5, count) - slope * fit.centre
pl.DataFrame(dict(intercept=intercept, x=slope, sigma=sigma)).write_csv(sys.stdout)
