/** The built extension in a real editor, against the real server and model. */

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { createVSIX } from "@vscode/vsce";
import { SERVER, withEditor } from "./code-server";
import { eventually, type Workbench } from "./workbench";

const IMPORT = "import matplotlib.pyplot as plt\n";
const SCATTER = "plt.scatter([1, 2, 3], [4, 1, 3], s=900)\n";
const SCRIPT = `${IMPORT}\n${SCATTER}plt.title("Dots")\n`;
const TRANSPARENT = "make the points transparent";

const question = (editor: Workbench) => editor.panel.getByText(/^Run .* to see the plot\?$/);

async function askForTransparency(editor: Workbench): Promise<void> {
  await editor.ask(TRANSPARENT);
  await editor.choose(/alpha=/);
}

function lightsUpTheScatter(editor: Workbench): Promise<void> {
  return eventually(async () => assert.match((await editor.highlights())[0] ?? "", /plt\.scatter/));
}

function notebook(...sources: string[]): string {
  const cell = { cell_type: "code", metadata: {}, outputs: [], execution_count: null };
  const cells = sources.map((source) => ({ ...cell, source }));
  const metadata = { language_info: { name: "python" } };
  return JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 4 });
}

/** A program that leaves `ran` beside itself, then becomes the program `real`. */
const spy = (real: string) => `#!/bin/sh\ntouch "$(dirname "$0")/ran"\nexec "${real}" "$@"\n`;
const PYTHON = path.join(path.dirname(SERVER), "python");

test("from an empty file to a tuned scatter plot, by keyboard", () =>
  withEditor({ files: { "plot.py": "" } }, async (editor) => {
    const { panel } = editor;
    await editor.open("plot.py");

    await editor.ask("scatter plot");
    await panel.locator(".example", { hasText: "plt.scatter(" }).waitFor();
    await editor.activeRow.locator("img").waitFor();
    await editor.press("Enter");
    await editor.shows(/import matplotlib\.pyplot as plt.*plt\.scatter\(/s);
    await editor.editorHasKeyboard();
    const inserted = await editor.code();

    await askForTransparency(editor);
    await lightsUpTheScatter(editor);
    assert.ok((await panel.getByRole("option").count()) <= 5);
    await panel.locator(".diff .added", { hasText: "alpha=" }).waitFor();
    await panel.locator(".documentation", { hasText: "alpha" }).waitFor();

    await question(editor).waitFor();
    assert.equal(await panel.locator("img").count(), 0);
    await editor.press("Alt+p");
    const before = await editor.picture("before");
    await editor.picture("after", before);

    await editor.press("Tab");
    await panel.locator("nav", { hasText: "alpha" }).waitFor();
    await editor.press("Shift+Tab");
    await panel.locator("nav").waitFor({ state: "detached" });
    await editor.press("Tab");
    await panel.locator("nav").waitFor();
    const first = await editor.picture("after");
    await editor.press("ArrowDown");
    await panel.locator("#option-1[aria-selected=true]").waitFor();
    const second = await editor.picture("after", first);
    const value = await editor.activeRow.locator("code").innerText();
    assert.equal(await editor.code(), inserted);

    await editor.press("Enter");
    await eventually(async () => assert.notEqual(await editor.code(), inserted));
    assert.ok((await editor.code()).includes(value));
    await editor.editorHasKeyboard();
    await panel.locator("main.plot").waitFor();
    assert.ok((await editor.picture("after")) === second, "the plot is not the one previewed");
    await eventually(async () => assert.deepEqual(await editor.highlights(), []));

    await editor.press("Control+z");
    await eventually(async () => assert.equal(await editor.code(), inserted));
    await panel.getByText("The code has changed").waitFor();
    await editor.press("Control+s");
    assert.ok((await editor.picture("after", second)) === before, "saving drew another plot");
  }));

test("an edit follows code that changes under it, and permission is for one file", () => {
  const files = { "one.py": SCRIPT, "two.py": `${SCRIPT}raise ValueError("<b>bold</b>")\n` };
  const settings = { "codemend.checkSuggestions": true };
  return withEditor({ files, settings }, async (editor) => {
    const { panel } = editor;
    await editor.open("one.py");
    await editor.openBox();
    await panel.locator("#option-4").waitFor();
    await editor.press(...Array(5).fill("ArrowDown"));
    await panel.locator("#option-5[aria-selected=true]").waitFor();
    await editor.press("Escape");
    await editor.editorHasKeyboard();
    assert.equal((await editor.code()).replaceAll(/ +$/gm, ""), SCRIPT);

    await askForTransparency(editor);
    await editor.press("Alt+p");
    await panel.locator(".verdict.changed").first().waitFor({ state: "attached" });

    await editor.command("View: Focus First Editor Group");
    await editor.editorHasKeyboard();
    await editor.press("Control+Home", "Enter");
    await editor.shows(/^\s*\nimport/);
    await editor.command("View: Focus Next Editor Group");
    await panel.locator("input:focus").waitFor();
    await editor.choose(/alpha=/);
    await editor.press("Enter");
    await editor.shows(/\nplt\.scatter\(\[1, 2, 3\], \[4, 1, 3\], s=900, alpha=[\d.]+\)\n/);
    await editor.editorHasKeyboard();

    await editor.open("two.py");
    await editor.command("CodeMend: Show the Plot");
    await question(editor).waitFor();
    await panel.locator(".allow:focus").waitFor();
    await editor.press("Enter");
    await panel.getByText("Line 5: ValueError: <b>bold</b>").waitFor();

    await editor.editorHasKeyboard();
    await editor.open("one.py");
    await editor.command("CodeMend: Restart the Server");
    await editor.command("CodeMend: Show the Plot");
    await panel.locator(".file", { hasText: "one.py" }).waitFor();
    await editor.picture("after");
    await editor.command("CodeMend: Forget Which Files May Run");
    await question(editor).waitFor();
  });
});

test("a notebook cell and an untitled file", () => {
  const files = { "dots.ipynb": notebook(IMPORT, SCATTER) };
  return withEditor({ files, settings: { "files.defaultLanguage": "python" } }, async (editor) => {
    await editor.open("dots.ipynb");
    await editor.shows(/plt\.scatter/);
    await editor.page.locator(".view-line", { hasText: "plt.scatter" }).click();
    await askForTransparency(editor);
    await lightsUpTheScatter(editor);
    await editor.press("Alt+p");
    await editor.picture("after", await editor.picture("before"));
    await editor.press("Enter");
    await editor.shows(/s=900, alpha=/);
    await editor.editorHasKeyboard();
    await editor.press("Control+z");
    await editor.shows(/s=900\)/);

    await editor.press("Control+Alt+n");
    await editor.page.locator(".tab.active", { hasText: "Untitled-1" }).waitFor();
    await editor.editorHasKeyboard();
    await editor.ask("histogram");
    await editor.press("Enter");
    await editor.shows(/hist/);
    await editor.editorHasKeyboard();
    await editor.command("CodeMend: Show the Plot");
    await editor.panel.locator(".allow:focus").waitFor();
    await editor.press("Enter");
    await editor.picture("after");
  });
});

test("an untrusted workspace gets suggestions, and none of its programs run", () => {
  const own = { "codemend.server": "tools/server", "codemend.interpreter": "tools/python" };
  const files = {
    "plot.py": SCRIPT,
    "tools/server": spy(SERVER),
    "tools/python": spy(PYTHON),
    ".vscode/settings.json": JSON.stringify(own),
  };
  return withEditor({ files, trusted: false }, async (editor) => {
    await editor.open("plot.py");
    await askForTransparency(editor);
    await editor.press("Control+g");
    await editor.panel.locator(".example").waitFor();
    assert.equal(await editor.panel.locator(".thumbnail").count(), 0);
    await editor.press("Control+g");
    await editor.panel.locator("main.ask").waitFor();
    await editor.choose(/alpha=/);
    await editor.panel.getByText("no pictures in Restricted Mode").waitFor();
    await editor.press("Alt+p", "Enter");
    await editor.shows(/alpha=/);
    assert.ok(!fs.existsSync(path.join(editor.folder, "tools/ran")));
  });
});

test("says what to do about a missing program, and takes the Python extension's", async () => {
  const standIn = "build/python-extension.vsix";
  await createVSIX({
    cwd: "test/python-extension",
    packagePath: path.resolve(standIn),
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  });
  const files = { "plot.py": SCRIPT, "env/python": spy(PYTHON) };
  const settings = { "codemend.server": "/missing/codemend" };
  await withEditor({ files, settings, extensions: [standIn] }, async (editor) => {
    const { page, panel } = editor;
    const toast = (hasText: string) => page.locator(".notification-toast", { hasText }).waitFor();
    await editor.open("plot.py");
    await editor.openBox();
    await toast("There is no program at /missing/codemend");
    await panel.getByText("Correct or clear the setting codemend.server").waitFor();

    editor.configure({ "codemend.server": SERVER, "codemend.interpreter": "/missing/python" });
    await toast("There is no Python at /missing/python");

    editor.configure({ "codemend.server": SERVER });
    await editor.press("Alt+p");
    await editor.picture("after");
    assert.ok(fs.existsSync(path.join(editor.folder, "env/ran")));
    await editor.command("CodeMend: Show the Log");
    await page.locator(".part.panel .view-line", { hasText: "env/python" }).waitFor();
  });
});
