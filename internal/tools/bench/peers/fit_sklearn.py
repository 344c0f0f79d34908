"""Fit y on the other columns of a CSV file with BayesianRidge, and print the first slope."""
import sys

import pandas as pd
from sklearn.linear_model import BayesianRidge

z = pd.read_csv(sys.argv[1])
print(BayesianRidge().fit(z.drop(columns="y"), z["y"]).coef_[0])
