/** A throwaway code-server with the built extension, and a browser to drive it. */

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { chromium, type Page } from "playwright-core";
import which from "which";
import { eventually, PATIENCE_MS, Workbench } from "./workbench";

const { CODE_SERVER = "code-server", CODEMEND = "codemend" } = process.env;

export const SERVER = CODEMEND;

const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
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

type Play = (editor: Workbench) => Promise<void>;

/** In CI, a scenario that fails is reported and played once more: a busy browser can lose a key. */
export function withEditor(setup: Setup, play: Play): Promise<void> {
  return inNewEditor(setup, play).catch((error) => {
    if (!process.env.CI) throw error;
    console.warn("Playing this scenario once more, after:", error);
    return inNewEditor(setup, play);
  });
}

async function inNewEditor(setup: Setup, play: Play) {
  const home = fs.mkdtempSync(path.join(tmpdir(), "codemend-vscode-"));
  const folder = path.join(home, "plots");
  for (const [name, text] of Object.entries(setup.files)) write(path.join(folder, name), text);
  const configure = (settings: object) => {
    const all = { ...QUIET, "codemend.server": SERVER, ...setup.settings, ...settings };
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
  const stop = () => server.pid && server.exitCode === null && process.kill(-server.pid, "SIGKILL");
  const interrupt = () => process.exit(1);
  process.once("exit", stop).once("SIGINT", interrupt).once("SIGTERM", interrupt);
  let output = "";
  server.stdout.on("data", (chunk) => {
    output += chunk;
  });

  try {
    const address = await eventually(() => {
      const found = output.match(/http:\/\/127\.0\.0\.1:\d+/);
      if (!found) throw new Error(`code-server did not start:\n${output}`);
      return found[0];
    });
    await browse(`${address}/?folder=${folder}`, setup.scale ?? 1, async (page) => {
      const editor = new Workbench(page, folder, configure);
      await editor.knowsTheExtension();
      await play(editor);
    });
  } catch (error) {
    fs.cpSync(path.join(home, "user/logs"), "build/failure-logs", { recursive: true });
    throw error;
  } finally {
    process.off("exit", stop).off("SIGINT", interrupt).off("SIGTERM", interrupt);
    stop();
    await exited;
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function browse(url: string, scale: number, use: (page: Page) => Promise<void>) {
  const browser = await chromium.launch({
    executablePath: which.sync("chromium"),
    args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  try {
    const viewport = { width: 1280, height: 800 };
    const page = await browser.newPage({ viewport, deviceScaleFactor: scale });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(url);
    await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
    await use(page).catch(async (error) => {
      await page.screenshot({ path: `build/failure-${Date.now()}.png` });
      throw error;
    });
  } finally {
    await browser.close();
  }
}

function write(file: string, text: string): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
}
