"""Fit the last column of a file on the others by least squares, and print the first slope."""
import sys

import numpy as np
import polars as pl

path = sys.argv[1]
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
