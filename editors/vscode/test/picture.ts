/** Pointing at the picture, its faults, and real runs. */

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import type { Scenario } from "./code-server";
import { RED } from "./scripts";
import { allow, applied, askForTransparency } from "./steps";
import { eventually } from "./workbench";

export const PICTURE: Record<string, Scenario> = {
  "pointing, dragging and enlarging in a small window, by mouse": async (editor) => {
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
    await editor.row(/linewidth=/).waitFor();
    const rows = () => panel.getByRole("listbox").innerText();
    const forTheLine = await rows();
    await panel.locator(".chip").click();
    await panel.locator(".chip").waitFor({ state: "detached" });
    // The new rows bring other pictures, which would move from under the mouse.
    await eventually(async () => assert.notEqual(await rows(), forTheLine));

    await editor.hover("line “Actual”");
    await page.mouse.down();
    await page.mouse.up();
    await panel.locator(".chip", { hasText: "line “Actual”" }).waitFor();
    await editor.say("red");
    await editor.choose(RED);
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
      await panel.locator("main.plot").waitFor();
      const { x, y } = await editor.hover(name);
      await page.mouse.down();
      await page.mouse.move(x - 50, y + 40, { steps: 3 });
      await page.mouse.up();
      await applied(editor, code);
    }
  },

  "pointing and moving, and keys in one burst, by keyboard": async (editor) => {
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
  },

  "a fault is outlined, and one key or click repairs it": async (editor) => {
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
  },

  "a real run has a consent of its own, and happens once for each press": async (editor) => {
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
};
