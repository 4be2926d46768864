import pandas as pd

df = pd.read_csv("grunfeld.csv")
