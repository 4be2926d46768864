/** A throwaway code-server with the built extension, and a browser to drive it. */

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { type Browser, chromium } from "playwright-core";
import which from "which";
import { eventually, PATIENCE_MS, WINDOW, Workbench } from "./workbench";

const { CODE_SERVER = "code-server", CODEMEND = "codemend" } = process.env;

export const SERVER = CODEMEND;
export const PYTHON = path.join(path.dirname(SERVER), "python");

const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.quickOpen.closeOnFocusLost": false,
  "workbench.editor.enablePreview": false,
  "window.commandCenter": true,
  "workbench.reduceMotion": "on",
  "editor.cursorBlinking": "solid",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "chat.disableAIFeatures": true,
  "files.autoSave": "off",
  "files.hotExit": "off",
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: "off" },
  "security.workspace.trust.startupPrompt": "never",
};

interface Setup {
  files: Record<string, string>;
  settings?: object;
  trusted?: boolean;
  /** Further packages to install. */
  extensions?: string[];
  scale?: number;
}

export type Scenario = (editor: Workbench) => Promise<void>;

/** Starts an editor. Its `stop` ends every process, and removes the files. */
export async function launch(setup: Setup) {
  const home = fs.mkdtempSync(path.join(tmpdir(), "codemend-vscode-"));
  const folder = path.join(home, "plots");
  for (const [name, text] of Object.entries(setup.files)) write(path.join(folder, name), text);
  const [relay, log] = [path.join(home, "relay"), path.join(home, "requests.jsonl")];
  const relayed = [PYTHON, path.resolve("../relay.py"), log, SERVER];
  write(relay, `#!/bin/sh\nexec "${relayed.join('" "')}" "$@"\n`);
  write(log, "");
  const configure = (settings: object) => {
    const all = { ...QUIET, "codemend.server": relay, ...setup.settings, ...settings };
    // In a remote window, as here, a user's paths are the machine's settings.
    for (const owner of ["User", "Machine"]) {
      write(path.join(home, "user", owner, "settings.json"), JSON.stringify(all));
    }
  };
  configure({});

  const env = {
    ...process.env,
    // code-server needs the Node that was installed with it.
    PATH: [path.dirname(which.sync(CODE_SERVER)), process.env.PATH].join(path.delimiter),
    EXTENSIONS_GALLERY: "{}",
    XDG_CONFIG_HOME: path.join(home, "config"),
    XDG_DATA_HOME: path.join(home, "data"),
    XDG_CACHE_HOME: path.join(home, "cache"),
    MPLCONFIGDIR: path.resolve("build/matplotlib"), // one list of fonts for all
  };
  const folders = [`--user-data-dir=${home}/user`, `--extensions-dir=${home}/extensions`];
  const packages = ["codemend.vsix", ...(setup.extensions ?? [])];
  const installs = packages.map((file) => `--install-extension=${path.resolve(file)}`);
  execFileSync(CODE_SERVER, [...folders, ...installs], { env });

  const options = "--auth=none --bind-addr=127.0.0.1:0 --disable-telemetry --disable-update-check";
  const trust = setup.trusted === false ? [] : ["--disable-workspace-trust"];
  const server = spawn(CODE_SERVER, [...folders, ...options.split(" "), ...trust], {
    env,
    detached: true, // a group of its own, so that all of it can be ended
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = once(server, "exit");
  const kill = () => server.pid && server.exitCode === null && process.kill(-server.pid, "SIGKILL");
  const interrupt = () => process.exit(1);
  process.once("exit", kill).once("SIGINT", interrupt).once("SIGTERM", interrupt);
  let output = "";
  server.stdout.on("data", (chunk) => {
    output += chunk;
  });

  let browser: Browser | undefined;
  const stop = async () => {
    await browser?.close();
    process.off("exit", kill).off("SIGINT", interrupt).off("SIGTERM", interrupt);
    kill();
    await exited;
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };
  try {
    const address = await eventually(() => {
      const found = output.match(/http:\/\/127\.0\.0\.1:\d+/);
      if (!found) throw new Error(`code-server did not start:\n${output}`);
      return found[0];
    });
    browser = await chromium.launch({
      executablePath: which.sync("chromium"),
      args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    const page = await browser.newPage({ viewport: WINDOW, deviceScaleFactor: setup.scale ?? 1 });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(`${address}/?folder=${folder}`);
    await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
    const editor = new Workbench(page, folder, log, configure);
    await editor.knowsTheExtension();

    /** A failure leaves a picture and the logs in build/. */
    const play = (scenario: Scenario) =>
      scenario(editor).catch(async (error) => {
        await page.screenshot({ path: `build/failure-${Date.now()}.png` });
        fs.cpSync(path.join(home, "user/logs"), "build/failure-logs", { recursive: true });
        fs.cpSync(log, "build/failure-logs/requests.jsonl");
        throw error;
      });
    return { play, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

export async function withEditor(setup: Setup, scenario: Scenario): Promise<void> {
  const { play, stop } = await launch(setup);
  await play(scenario).finally(stop);
}

function write(file: string, text: string): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
}
