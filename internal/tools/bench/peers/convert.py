"""Write a CSV file of x and y in the format that another file's name gives."""
import json
import sys

import polars as pl

source, path = sys.argv[1:]
rows = pl.read_csv(source)

if path.endswith("prometheus.json"):
    values = [[1_700_000_000 + 15 * i, f"{y + i / 1e4:.6f}"] for i, y in enumerate(rows["y"])]
    data = {"resultType": "matrix", "result": [{"metric": {"job": "node"}, "values": values}]}
    with open(path, "w") as file:
        json.dump({"status": "success", "data": data}, file, separators=(",", ":"))
else:
    {"json": rows.write_json, "jsonl": rows.write_ndjson, "parquet": rows.write_parquet}[path.split(".")[-1]](path)
