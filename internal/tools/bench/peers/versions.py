"""Print the versions of the peers."""
import platform
from importlib.metadata import version

names = "polars numpy scipy duckdb pandas scikit-learn arviz-stats".split()
print(f"Python {platform.python_version()}", *(f"{name} {version(name)}" for name in names), sep=", ")
