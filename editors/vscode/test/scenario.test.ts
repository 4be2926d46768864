/** The built extension in a real editor, against the real server and model. */

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, describe, test } from "node:test";
import { createVSIX } from "@vscode/vsce";
import { launch, PYTHON, type Scenario, SERVER, withEditor } from "./code-server";
import { PICTURE } from "./picture";
import { REQUESTS } from "./requests";
import { DOTS, FILES } from "./scripts";
import { allow, askForTransparency } from "./steps";

/** A program that leaves `ran` beside itself, then becomes the program `real`. */
const spy = (real: string) => `#!/bin/sh\ntouch "$(dirname "$0")/ran"\nexec "${real}" "$@"\n`;

describe("in one window", () => {
  let shared: Awaited<ReturnType<typeof launch>> | undefined;
  after(() => shared?.stop());

  /** One that fails takes its window with it, so that the next starts clean. */
  const scenario = (name: string, play: Scenario) =>
    test(name, async () => {
      const settings = { "files.defaultLanguage": "python" };
      try {
        await shared?.play((editor) => editor.clear());
        shared ??= await launch({ files: FILES, settings });
        await shared.play(play);
      } catch (error) {
        await shared?.stop();
        shared = undefined;
        throw error;
      }
    });

  for (const [name, play] of Object.entries({ ...PICTURE, ...REQUESTS })) scenario(name, play);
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
    // A toast goes away by itself, so it is watched for from the start.
    await Promise.all([toast("There is no program at /missing/codemend"), editor.open("plot.py")]);
    await editor.openBox();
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
