/** Takes the manual's pictures, into the folder given. */

import * as path from "node:path";
import { withEditor } from "./code-server";

const SCRIPT = `import matplotlib.pyplot as plt
import numpy as np

rng = np.random.default_rng(0)
rain = rng.gamma(6, 12, 1500)
harvest = 2 + rain / 30 + rng.normal(0, 0.6, 1500)

fig, ax = plt.subplots(figsize=(4.5, 3.6))
ax.scatter(rain, harvest, color="teal")
ax.set_xlabel("Rainfall (mm)")
ax.set_ylabel("Harvest (t/ha)")
ax.set_title("Wetter fields yield more")
fig.tight_layout()
plt.show()
`;

const LINES = `import matplotlib.pyplot as plt

months = ["Jan", "Feb", "Mar", "Apr", "May", "Jun"]
north = [31, 34, 41, 39, 48, 55]
south = [44, 40, 37, 42, 40, 36]
coast = [22, 27, 25, 31, 36, 43]

fig, ax = plt.subplots(figsize=(4.5, 3.6))
ax.plot(months, north, label="North")
ax.plot(months, south, label="South")
ax.plot(months, coast, label="Coast")
ax.set_title("Rainfall (mm)")
ax.legend()
plt.show()
`;

const look = {
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.activityBar.location": "hidden",
  "workbench.statusBar.visible": false,
  "editor.occurrencesHighlight": "off",
  "editor.fontSize": 15,
  "breadcrumbs.enabled": false,
};
const files = { "harvest.py": SCRIPT, "rain.py": LINES, "new.py": "" };

await withEditor({ files, settings: look, scale: 1.5 }, async (editor) => {
  const { page, panel } = editor;
  const toggleSideBar = () => editor.command("View: Toggle Primary Side Bar Visibility");
  const shoot = async (name: string) => {
    await editor.page.waitForTimeout(1000); // fades and syntax colours
    const clip = (await page.locator(".part.editor").boundingBox()) ?? undefined;
    await page.screenshot({ path: path.join(process.argv[2] ?? ".", name), clip });
  };
  await editor.open("harvest.py");
  await toggleSideBar();
  await editor.ask("make the points see-through");
  await editor.choose(/alpha=/);
  await editor.press("Alt+p");
  await editor.picture("before");
  await panel.locator(".documentation").waitFor();
  await shoot("vscode.png");

  editor.configure({ "workbench.colorTheme": "Default Light Modern" });
  await editor.press("Escape");
  await editor.editorHasKeyboard();
  await toggleSideBar();
  await editor.open("rain.py");
  await toggleSideBar();
  await editor.openBox();
  await editor.press("Alt+p");
  await editor.hover("line “South”");
  await page.mouse.down();
  await page.mouse.up();
  await panel.locator(".chip").waitFor();
  await editor.say("thicker");
  await editor.picture("after", await editor.picture("before"));
  await panel.locator("body.vscode-light").waitFor();
  await shoot("vscode-pointing.png");

  await editor.press("Escape");
  await editor.editorHasKeyboard();
  await toggleSideBar();
  await editor.open("new.py");
  await toggleSideBar();
  await editor.ask("scatter plot");
  await panel.locator(".example", { hasText: "plt.scatter(" }).waitFor();
  for (let tile = 0; tile < 9; tile++) await panel.locator(`#option-${tile} img`).waitFor();
  await shoot("vscode-gallery.png");
});
