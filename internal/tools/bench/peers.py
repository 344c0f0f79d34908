"""Fit y on every other column of a file with one peer, and print the first slope."""
import gzip
import sys

peer, path = sys.argv[1:]

if peer == "polars":
    import numpy as np
    import polars as pl

    if path == "prometheus.json":
        series = pl.Struct({"values": pl.List(pl.List(pl.String))})
        reply = pl.read_json(path, schema={"data": pl.Struct({"result": pl.List(series)})})
        pairs = reply["data"].struct["result"].explode().struct["values"].explode()
        z = pairs.list.to_array(2).cast(pl.Array(pl.Float64, 2)).to_numpy() / [86400, 1]
    else:
        readers = {"json": pl.read_json, "jsonl": pl.read_ndjson, "parquet": pl.read_parquet}
        z = readers.get(path.split(".")[-1], pl.read_csv)(path).to_numpy()
    totals, cross = z.sum(axis=0), z.T @ z
    cross -= np.outer(totals, totals) / len(z)
    print(np.linalg.solve(cross[:-1, :-1], cross[:-1, -1])[0])
elif peer == "duckdb":
    import duckdb
    import numpy as np

    duckdb.execute("set enable_progress_bar = false")
    with (gzip.open if path.endswith(".gz") else open)(path, "rt") as file:
        names = file.readline().strip().split(",")
    pairs = [(a, b) for i, a in enumerate(names) for b in names[: i + 1]]
    sums = ["count(*)"] + [f"sum({a})" for a in names] + [f"sum({a} * {b})" for a, b in pairs]
    rows, *sums = duckdb.execute(f"select {', '.join(sums)} from read_csv(?)", [path]).fetchone()
    totals, cross = np.array(sums[: len(names)]), np.zeros((len(names), len(names)))
    cross[np.tril_indices(len(names))] = sums[len(names) :]
    cross += np.tril(cross, -1).T - np.outer(totals, totals) / rows
    print(np.linalg.solve(cross[:-1, :-1], cross[:-1, -1])[0])
else:
    import pandas as pd
    from sklearn.linear_model import BayesianRidge

    z = pd.read_csv(path)
    print(BayesianRidge().fit(z.drop(columns="y"), z["y"]).coef_[0])
