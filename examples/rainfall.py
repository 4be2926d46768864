import matplotlib.pyplot as plt
import numpy as np

rng = np.random.default_rng(1)
fig, ax = plt.subplots(figsize=(6, 4))
for region, typical in [("Coast", 950), ("Hills", 1200)]:
    rain = rng.normal(typical, 140, 400)
    harvest = 2 + rain / 300 + rng.normal(0, 0.45, 400)
    ax.scatter(rain, harvest, label=region)
ax.set_xlabel("Rainfall (mm)")
ax.set_ylabel("Harvest (t/ha)")
ax.legend()
plt.show()
