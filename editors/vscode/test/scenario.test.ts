/** The built extension in a real editor, against the real server and model. */

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, describe, test } from "node:test";
import { createVSIX } from "@vscode/vsce";
import { launch, PYTHON, type Scenario, SERVER, withEditor } from "./code-server";
import { DOTS, FILES, TRANSPARENT } from "./scripts";
import { eventually, type Workbench } from "./workbench";

const question = (editor: Workbench) => editor.panel.getByText(/^Run .* to see the plot\?$/);

async function askForTransparency(editor: Workbench): Promise<void> {
  await editor.ask(TRANSPARENT);
  await editor.choose(/alpha=/);
}

async function allow(editor: Workbench): Promise<void> {
  await question(editor).waitFor();
  await editor.press("Alt+p");
}

/** Waits for an edit, and for the keyboard to be back in the code. */
async function applied(editor: Workbench, code: RegExp): Promise<void> {
  await editor.shows(code);
  await editor.editorHasKeyboard();
}

/** A program that leaves `ran` beside itself, then becomes the program `real`. */
const spy = (real: string) => `#!/bin/sh\ntouch "$(dirname "$0")/ran"\nexec "${real}" "$@"\n`;

describe("in one window", () => {
  let shared: Awaited<ReturnType<typeof launch>> | undefined;
  after(() => shared?.stop());

  /** One that fails takes its window with it, so that the next starts clean. */
  const scenario = (name: string, play: Scenario) =>
    test(name, async () => {
      const settings = { "files.defaultLanguage": "python" };
      if (shared) await shared.play((editor) => editor.clear());
      shared ??= await launch({ files: FILES, settings });
      await shared.play(play).catch(async (error) => {
        await shared?.stop();
        shared = undefined;
        throw error;
      });
    });

  scenario("from an empty file to a tuned scatter plot, by keyboard", async (editor) => {
    const { panel } = editor;
    await editor.open("empty.py");

    await editor.ask("scatter plot");
    await panel.locator(".example", { hasText: "plt.scatter(" }).waitFor();
    await editor.activeRow.locator("img").waitFor();
    await editor.press("Enter");
    await editor.shows(/import matplotlib\.pyplot as plt.*plt\.scatter\(/s);
    await editor.editorHasKeyboard();
    const inserted = await editor.code();

    await askForTransparency(editor);
    await editor.lights(/plt\.scatter/);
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
    await editor.choose(/alpha=/);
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
  });

  scenario("the list follows the cursor and takes the keyboard, by mouse", async (editor) => {
    const { page, panel } = editor;
    await editor.open("selected.py");
    await editor.line("[1, 2]").click();
    await editor.ask("make the line red");
    await allow(editor);
    await panel.locator(".diff .added", { hasText: "[1, 2]" }).waitFor();
    const first = await editor.picture("after");

    await editor.line("[4, 3]").click({ clickCount: 3 });
    await panel.locator(".diff .added", { hasText: "[4, 3]" }).waitFor();
    await panel
      .getByRole("option")
      .filter({ hasText: /color="red"/ })
      .first()
      .click();
    await editor.boxHasKeyboard("make the line red");
    await editor.picture("after", first);
    await editor.press("Enter");
    await applied(editor, /plt\.plot\(\[1, 2\]\)\n.*plt\.plot\(\[4, 3\], color="red"\)/s);

    // A file that is opened from the box lands on top of the panel.
    await editor.ask("make the line red");
    await editor.open("other.py");
    await askForTransparency(editor);
    await editor.lights(/plt\.scatter/);
    const tab = (name: string) => page.locator(".tab", { hasText: name }).first();
    await tab("selected.py").click();
    await panel.locator(".file", { hasText: "selected.py" }).waitFor();
    await tab("other.py").click();
    await panel.locator(".file", { hasText: "other.py" }).waitFor();
    await editor.lights(/plt\.scatter/);
    await panel
      .getByRole("option")
      .filter({ hasText: /alpha=/ })
      .first()
      .dblclick();
    await applied(editor, /s=900, alpha=/);
  });

  scenario("pointing, dragging and enlarging in a small window, by mouse", async (editor) => {
    const { page, panel } = editor;
    await page.setViewportSize({ width: 1100, height: 640 });
    await editor.open("mouse.py");
    await editor.command("CodeMend: Show the Plot");
    await panel.locator(".allow").click();

    await editor.hover("line “Plan”");
    await editor.lights(/label="Plan"/);
    await page.mouse.down();
    await page.mouse.up();
    await panel.locator(".chip", { hasText: "line “Plan”" }).waitFor();
    await editor.boxHasKeyboard("");
    await panel
      .getByRole("option")
      .filter({ hasText: /linewidth=/ })
      .waitFor();
    await panel.locator(".chip").click();
    await panel.locator(".chip").waitFor({ state: "detached" });

    await editor.hover("line “Actual”");
    await page.mouse.down();
    await page.mouse.up();
    await panel.locator(".chip", { hasText: "line “Actual”" }).waitFor();
    await editor.say("red");
    await editor.choose(/color="red"/);
    await editor.picture("after", await editor.picture("before"));
    const after = panel.locator(".after img");
    const isInView = (image: Element) => {
      const { left, bottom } = image.getBoundingClientRect();
      return document.elementFromPoint(left + 2, bottom - 2) === image;
    };
    assert.ok(await after.evaluate(isInView), "the picture is out of sight");
    const width = async () => (await after.boundingBox())?.width ?? 0;
    const small = await width();
    await after.click();
    await eventually(async () => assert.ok((await width()) > 1.5 * small));
    await editor.press("Enter");
    await applied(editor, /label="Actual", color="red"\)\n.*label="Plan"\)/);

    for (const [name, code] of [
      ["legend", /ax\.legend\(loc=\(0\.\d+, 0\.\d+\)\)/],
      ["note “peak”", /ax\.text\(1\.\d+, [23]\.\d+, "peak"/],
    ] as const) {
      const { x, y } = await editor.hover(name);
      await page.mouse.down();
      await page.mouse.move(x - 50, y + 40, { steps: 3 });
      await page.mouse.up();
      await applied(editor, code);
      await panel.locator("main.plot").waitFor();
    }
  });

  scenario("pointing and moving, and keys in one burst, by keyboard", async (editor) => {
    const { page, panel } = editor;
    const pointAt = async (name: RegExp) => {
      await editor.press("Alt+t");
      await panel.locator("main.parts").waitFor();
      await editor.choose(name);
      await panel.locator(".part.target").waitFor({ state: "attached" });
    };
    await editor.open("keys.py");
    await editor.openBox();
    await allow(editor);
    await pointAt(/line “Plan”/);
    await editor.lights(/label="Plan"/);
    await editor.press("Enter");
    await panel.locator(".chip").waitFor();
    await editor.choose(/linewidth=/);
    await editor.press("Tab");
    await panel.locator("nav").waitFor();
    const third = await panel.locator("#option-2 code").innerText();
    await eventually(() =>
      assert.ok(editor.requests("preview").some(({ ahead }) => `${ahead}`.includes(","))),
    );
    await editor.press("Shift+Tab");
    await panel.locator("nav").waitFor({ state: "detached" });
    await Promise.all(
      ["Tab", "ArrowDown", "ArrowDown", "Enter"].map((key) => page.keyboard.press(key)),
    );
    await applied(editor, new RegExp(`label="Actual"\\)\\n.*label="Plan", ${third}\\)`));

    await editor.openBox();
    await pointAt(/legend/);
    await editor.press("Enter");
    await panel.locator(".chip", { hasText: "legend" }).waitFor();
    await editor.press("Alt+ArrowLeft", "Alt+ArrowDown", "Alt+ArrowDown", "Control+o");
    await panel.locator("main.large").waitFor();
    await editor.press("Escape");
    await panel.locator("main.ask:not(.large)").waitFor();
    await editor.press("Enter");
    await applied(editor, /ax\.legend\(loc=\(0\.7\d*, 0\.7\d*\)\)/);
  });

  scenario("doubts are shown, and a doubtful row waits to be seen", async (editor) => {
    const { panel } = editor;
    await editor.open("doubts.py");
    await editor.ask(`${TRANSPARENT} with a cherry on top`);
    await panel.getByText("Does not do “with a cherry on top”.").waitFor();
    await panel.locator(".data", { hasText: "From df: Month, Sales" }).waitFor();
    await editor.activeRow.getByText("in part").waitFor();

    await editor.openBox();
    await panel.locator("input").evaluate((box: HTMLInputElement, text) => {
      box.value = text; // in one turn of the event loop, so that no answer can come between
      box.dispatchEvent(new Event("input"));
      box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
    }, `${TRANSPARENT} with a cherry on top`);
    await panel.getByText("Nothing was applied yet").waitFor();

    await editor.ask(TRANSPARENT);
    await editor.choose(/guess/);
    await panel.getByText("This is a guess.").waitFor();
    assert.doesNotMatch(await editor.code(), /alpha/);
    assert.deepEqual(editor.requests("preview"), []);

    await editor.press("Escape");
    await editor.editorHasKeyboard();
    await editor.open("plotly_chart.py");
    await editor.ask("make the points red");
    await panel.locator(".notice", { hasText: /plotly/i }).waitFor();
  });

  scenario("a fault is outlined, and one key or click repairs it", async (editor) => {
    const { panel } = editor;
    await editor.open("crowded.py");
    const crowded = await editor.code();
    await editor.openBox();
    await allow(editor);
    await panel.locator("path.fault").first().waitFor();
    await editor.press("Alt+1");
    await eventually(async () => assert.notEqual(await editor.code(), crowded));
    await editor.editorHasKeyboard();
    const repaired = await editor.code();

    await editor.press("Control+z");
    await panel.getByText("The code has changed").waitFor();
    await editor.press("Control+s");
    await panel.locator(".faults button").first().click();
    await eventually(async () => assert.equal(await editor.code(), repaired));
  });

  scenario(
    "a real run has a consent of its own, and happens once for each press",
    async (editor) => {
      const { panel } = editor;
      const runs = (count: number) =>
        eventually(async () => {
          const file = path.join(editor.folder, "runs.txt");
          assert.equal(
            fs.existsSync(file) ? fs.readFileSync(file, "utf8") : "",
            "once\n".repeat(count),
          );
          assert.equal(editor.requests("preview").filter(({ forReal }) => forReal).length, count);
          await panel.locator(".pictures.current").waitFor({ state: "attached" });
        });
      const asking = panel.getByText("Run effects.py for real?");
      await editor.open("effects.py");
      await askForTransparency(editor);
      await allow(editor);
      await panel.locator(".failure", { hasText: "Line 3:" }).waitFor();
      await editor.press("Alt+r");
      await asking.waitFor();
      await editor.press("Escape");
      await asking.waitFor({ state: "detached" });
      await runs(0);

      await editor.press("Alt+r");
      await asking.waitFor();
      await editor.press("Alt+y");
      await panel.getByText("The data is from the last real run").waitFor();
      await editor.picture("after");
      await editor.press("ArrowDown", "ArrowUp", "Enter");
      await applied(editor, /alpha=/);
      await editor.press("Control+s");
      await editor.page.locator(".tab.dirty").waitFor({ state: "detached" });
      await runs(1);

      await panel.getByText("Run for Real (Alt+R)").click();
      await runs(2);
      await editor.command("CodeMend: Forget Which Files May Run");
      await panel.locator(".allow").click();
      await panel.getByText("Run for Real (Alt+R)").click();
      await asking.waitFor();
      await runs(2);
    },
  );

  scenario("an edit follows code that changes, and permission is for one file", async (editor) => {
    const { panel } = editor;
    await editor.open("one.py");
    await editor.openBox();
    await panel.locator("#option-4").waitFor();
    await editor.press(...Array(5).fill("ArrowDown"));
    await panel.locator("#option-5[aria-selected=true]").waitFor();
    await editor.press("Escape");
    await editor.editorHasKeyboard();
    assert.equal((await editor.code()).replaceAll(/ +$/gm, ""), DOTS);

    await askForTransparency(editor);
    await allow(editor);
    await panel.locator(".verdict.changed").first().waitFor({ state: "attached" });

    await editor.command("View: Focus First Editor Group");
    await editor.editorHasKeyboard();
    await editor.press("Control+Home", "Enter");
    await editor.shows(/^\s*\nimport/);
    await editor.command("View: Focus Next Editor Group");
    await editor.boxHasKeyboard();
    await editor.choose(/alpha=/);
    await editor.press("Enter");
    await applied(editor, /\nplt\.scatter\(\[1, 2, 3\], \[4, 1, 3\], s=900, alpha=[\d.]+\)\n/);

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
  });

  // It leaves an untitled file, which cannot be saved, so it comes last.
  scenario("a notebook's cells, and an untitled file", async (editor) => {
    const { page, panel } = editor;
    await editor.open("dots.ipynb");
    await editor.line("plt.plot([1, 2])").click();
    await editor.editorHasKeyboard();
    await editor.ask("make it red");
    await allow(editor);
    await panel.locator(".diff .added", { hasText: "plt.plot([1, 2]" }).waitFor();
    await editor.line("plt.plot([3, 4])").click();
    await panel.locator(".file", { hasText: "cell 5" }).waitFor();
    await panel.locator("input").click();
    await panel.locator(".diff .added", { hasText: "plt.plot([3, 4]" }).waitFor();
    await panel.getByText("Cell 4, line 2: ZeroDivisionError").waitFor();

    await editor.line("plt.scatter").click();
    await editor.editorHasKeyboard();
    await askForTransparency(editor);
    await editor.lights(/plt\.scatter/);
    await editor.picture("after", await editor.picture("before"));
    await editor.press("Enter");
    await applied(editor, /s=900, alpha=/);
    await editor.press("Control+z");
    await editor.shows(/s=900\)/);

    await editor.line("x = 1").click();
    await editor.editorHasKeyboard();
    await editor.ask(TRANSPARENT);
    await editor.choose(/alpha=/);
    await panel.getByText("Cell 3, which must be run again").waitFor();
    await editor.press("Enter");
    await page.locator(".notification-toast", { hasText: "The edit changed cell 3" }).waitFor();
    await editor.editorHasKeyboard();

    await editor.press("Control+Alt+n");
    await editor.editorHasKeyboard("Untitled-1");
    await editor.ask("histogram");
    await editor.press("Enter");
    await applied(editor, /hist/);
    await editor.command("CodeMend: Show the Plot");
    await panel.locator(".allow:focus").waitFor();
    await editor.press("Enter");
    await editor.picture("after");
  });
});

test("an untrusted workspace gets suggestions, and none of its programs run", () => {
  const own = { "codemend.server": "tools/server", "codemend.interpreter": "tools/python" };
  const files = {
    "plot.py": DOTS,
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
  const files = { "plot.py": DOTS, "env/python": spy(PYTHON) };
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
    await editor.boxHasKeyboard();
    await allow(editor);
    await editor.picture("after");
    assert.ok(fs.existsSync(path.join(editor.folder, "env/ran")));
    await editor.command("CodeMend: Show the Log");
    await page.locator(".part.panel .view-line", { hasText: "env/python" }).waitFor();
  });
});
