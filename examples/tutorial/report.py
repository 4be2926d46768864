"""A script with mistakes in it, for the tutorial to mend and tidy."""

import matplotlib.pyplot as plt
import pandas as pd

df = pd.read_csv("grunfeld.csv")
last = df[df["year"] == 1954]

plt.style.use("seaborn-whitegrid")
fig, ax = plt.subplots(figsize=(6, 4))
ax.bar(last["firm"], last["capital"], colour="slategray")
ax.set_title("Plant and equipment in 1954")
ax.ylabel("Millions of 1947 dollars")
plt.show()
plt.savefig("report.png")
