"""Fit the last column of a CSV file on the others from sums in SQL, and print the first slope."""
import sys

import duckdb
import numpy as np

path = sys.argv[1]
duckdb.execute("set enable_progress_bar = false")
with open(path) as file:
    names = file.readline().strip().split(",")
pairs = [(a, b) for i, a in enumerate(names) for b in names[: i + 1]]
sums = ["count(*)"] + [f"sum({a})" for a in names] + [f"sum({a} * {b})" for a, b in pairs]
rows, *sums = duckdb.execute(f"select {', '.join(sums)} from read_csv(?)", [path]).fetchone()
totals, cross = np.array(sums[: len(names)]), np.zeros((len(names), len(names)))
cross[np.tril_indices(len(names))] = sums[len(names) :]
cross += np.tril(cross, -1).T - np.outer(totals, totals) / rows
print(np.linalg.solve(cross[:-1, :-1], cross[:-1, -1])[0])
