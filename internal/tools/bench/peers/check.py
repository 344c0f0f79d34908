"""Find R-hat, effective sizes and Monte Carlo errors of a file of chains, and print the least bulk and tail sizes."""
import sys

import polars as pl
from arviz_stats.base import array_stats as arviz  # ArviZ's arithmetic, without its plots

rows = pl.read_csv(sys.argv[1])
draws = rows.drop("chain").to_numpy().T.reshape(rows.width - 1, rows["chain"].n_unique(), -1)
print(arviz.ess(draws).min(), arviz.ess(draws, method="tail", prob=(0.05, 0.95)).min())
print(arviz.rhat(draws), arviz.mcse(draws), arviz.mcse(draws, method="sd"))
