/** The files that the scenarios work on. */

export const IMPORT = "import matplotlib.pyplot as plt\n";
const SCATTER = "plt.scatter([1, 2, 3], [4, 1, 3], s=900)\n";
export const DOTS = `${IMPORT}\n${SCATTER}plt.title("Dots")\n`;
export const TRANSPARENT = "make the points transparent";
/** Not `edgecolor="red"`. In a row's text, the code follows the title without a space. */
export const RED = /(?<!edge|face|gap)color="red"/;

const LINES = `${IMPORT}
fig, ax = plt.subplots()
ax.plot([1, 2, 3], [1, 2, 2], label="Actual")
ax.plot([1, 2, 3], [6, 1, 1], label="Plan")
ax.text(2, 4, "peak", size=20)
ax.legend(loc="upper right")
`;

const TWO_FIGURES = `${IMPORT}plt.plot([1, 2])
plt.show()
plt.plot([4, 3])
plt.show()
`;

const CROWDED = `${IMPORT}
names = [f"Department {n}" for n in range(9)]
plt.figure(figsize=(4, 3))
plt.bar(names, range(1, 10))
`;

const EFFECTS = `import subprocess
${IMPORT}subprocess.run("echo once >> runs.txt", shell=True)
${SCATTER}`;

function notebook(...sources: string[]): string {
  const cell = { cell_type: "code", metadata: {}, outputs: [], execution_count: null };
  const cells = sources.map((source) => ({ ...cell, source: source.trim() }));
  const metadata = { language_info: { name: "python" } };
  return JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 4 });
}

/** Each scenario has its own, since an edit and a consent outlast it. */
export const FILES = {
  "empty.py": "",
  "one.py": DOTS,
  "two.py": `${DOTS}raise ValueError("<b>bold</b>")\n`,
  "selected.py": TWO_FIGURES,
  "other.py": DOTS,
  "left.py": DOTS,
  "next.py": DOTS,
  "mouse.py": LINES,
  "keys.py": LINES,
  "doubts.py": DOTS,
  "plotly_chart.py": "import plotly.express as px\npx.scatter(x=[1], y=[2]).show()\n",
  "crowded.py": CROWDED,
  "effects.py": EFFECTS,
  "dots.ipynb": notebook(IMPORT, "plt.plot([1, 2])", SCATTER, "x = 1\n1 / 0", "plt.plot([3, 4])"),
};
