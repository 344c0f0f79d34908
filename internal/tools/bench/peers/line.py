"""A straight line under a flat prior. It is written about the mean of x, where its level and slope are uncorrelated."""
import polars as pl


class Line:
    def __init__(self, path):
        rows = pl.read_csv(path)
        x, y = rows["x"], rows["y"]
        self.n, self.freedom = len(x), len(x) - 2
        self.low, self.high, self.centre, self.level = x.min(), x.max(), x.mean(), y.mean()
        x, y = x - self.centre, y - self.level
        self.sxx = x.dot(x)
        self.slope = x.dot(y) / self.sxx
        self.variance = ((y - self.slope * x) ** 2).sum() / self.freedom
