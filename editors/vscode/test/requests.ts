/** Asking, choosing and applying, wherever the user is. */

import assert from "node:assert/strict";
import type { Scenario } from "./code-server";
import { DOTS, RED, TRANSPARENT } from "./scripts";
import { allow, applied, askForTransparency, question } from "./steps";
import { eventually } from "./workbench";

export const REQUESTS: Record<string, Scenario> = {
  "from an empty file to a tuned scatter plot, by keyboard": async (editor) => {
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
  },

  "the list follows the cursor and takes the keyboard, by mouse": async (editor) => {
    const { panel } = editor;
    await editor.open("selected.py");
    await editor.line("[1, 2]").click();
    await editor.ask("make the line red");
    await allow(editor);
    await panel.locator(".diff .added", { hasText: "[1, 2]" }).waitFor();
    const first = await editor.picture("after");

    await editor.line("[4, 3]").click({ clickCount: 3 });
    await panel.locator(".diff .added", { hasText: "[4, 3]" }).waitFor();
    await editor.row(RED).click();
    await editor.boxHasKeyboard("make the line red");
    await editor.picture("after", first);
    await editor.press("Enter");
    await applied(editor, /plt\.plot\(\[1, 2\]\)\n.*plt\.plot\(\[4, 3\], color="red"\)/s);

    // A file that is opened from the box lands on top of the panel.
    await editor.ask("make the line red");
    await editor.open("other.py");
    await panel.locator("body").evaluate(() => window.focus()); // as VS Code may, too late
    await editor.editorHasKeyboard("other.py");
    await askForTransparency(editor);
    await editor.lights(/plt\.scatter/);
    await editor.switchTo("selected.py");
    await panel.locator(".file", { hasText: "selected.py" }).waitFor();
    await editor.switchTo("other.py");
    await panel.locator(".file", { hasText: "other.py" }).waitFor();
    await editor.lights(/plt\.scatter/);
    await editor.row(/alpha=/).dblclick();
    await applied(editor, /s=900, alpha=/);
  },

  "keys that wait for the server do not follow the user to another file": async (editor) => {
    const { page, panel } = editor;
    await editor.open("next.py");
    await editor.open("left.py");
    await editor.openBox();
    await editor.activeRow.waitFor();
    await editor.whileServerIsSlow(async () => {
      await page.keyboard.insertText(TRANSPARENT);
      await editor.press("ArrowDown", "ArrowUp", "Enter");
      await editor.switchTo("next.py");
      await panel.locator(".file", { hasText: "next.py" }).waitFor();
    });
    await panel.locator(".diff .added", { hasText: "alpha=" }).waitFor();
    await editor.ask(TRANSPARENT);
    assert.equal(await page.locator(".tab.dirty").count(), 0);
  },

  "doubts are shown, and a doubtful row waits to be seen": async (editor) => {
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

    await editor.ask(`${TRANSPARENT} or whatever`);
    await editor.activeRow.getByText("guess").waitFor();
    await panel.getByText("This is a guess.").waitFor();
    assert.doesNotMatch(await editor.code(), /alpha/);
    assert.doesNotMatch(JSON.stringify(editor.requests("preview")), /doubts\.py/);

    await editor.press("Escape");
    await editor.editorHasKeyboard();
    await editor.open("plotly_chart.py");
    await editor.ask("make the points red");
    await panel.locator(".notice", { hasText: /plotly/i }).waitFor();
  },

  "an edit follows code that changes, and permission is for one file": async (editor) => {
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

    await editor.switchTo("one.py");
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
  },

  "the box gets the keyboard even if VS Code drops the hand-over": async (editor) => {
    await editor.open("dots.ipynb");
    await editor.line("plt.scatter").click();
    await editor.editorHasKeyboard();
    await editor.ask("make the dots red");
    await editor.line("plt.plot([1, 2])").click();
    await editor.editorHasKeyboard();
    await editor.whileHandOversAreLost(() => editor.openBox());
  },

  // It leaves an untitled file, which cannot be saved, so it comes last.
  "a notebook's cells, and an untitled file": async (editor) => {
    const { page, panel } = editor;
    await editor.open("dots.ipynb");
    await editor.line("plt.plot([1, 2])").click();
    await editor.editorHasKeyboard();
    await editor.ask("make the line red");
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
  },
};
