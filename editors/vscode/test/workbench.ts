/** What a user can do and see in the editor. */

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { FrameLocator, Locator, Page } from "playwright-core";

export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 240_000);
export const WINDOW = { width: 1280, height: 800 };

/** Repeats `check` until it no longer throws. */
export async function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(50);
    }
  }
}

export class Workbench {
  readonly panel: FrameLocator;
  readonly activeRow: Locator;

  constructor(
    readonly page: Page,
    readonly folder: string,
    private readonly log: string,
    readonly configure: (settings: object) => void,
  ) {
    // A notebook's outputs are a webview too.
    const ours = "iframe.webview[src*='extensionId=codemend.codemend']";
    this.panel = page.frameLocator(ours).frameLocator("#active-frame");
    this.activeRow = this.panel.locator("[role=option][aria-selected=true]");
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async knowsTheExtension(): Promise<void> {
    await this.find("CodeMend");
    await this.leaveList("Escape");
  }

  /** Closes all editors, so that the next scenario starts as in a new window. */
  async clear(): Promise<void> {
    await this.page.setViewportSize(WINDOW);
    await this.command("File: Save All Files");
    await this.page.locator(".tab.dirty").first().waitFor({ state: "detached" });
    await this.command("View: Close All Editor Groups");
    await this.page.locator(".tabs-container .tab").first().waitFor({ state: "detached" });
    fs.writeFileSync(this.log, "");
  }

  /** The parameters of each that the extension has sent. */
  requests(method: string): Record<string, unknown>[] {
    const lines = fs.readFileSync(this.log, "utf8").split("\n").slice(0, -1);
    return lines
      .map((line) => JSON.parse(line))
      .filter((one) => one.method === `codemend/${method}`);
  }

  async command(title: string): Promise<void> {
    await this.find(title);
    await this.leaveList("Enter");
  }

  /** Not by Quick Open: as that closes, it sends the keyboard to the panel, and it may land late. */
  async open(name: string): Promise<void> {
    await this.page.locator(".explorer-folders-view").getByText(name, { exact: true }).click();
    const group = this.page.locator(".editor-group-container.active");
    const tab = group.locator(".tab.active", { hasText: name });
    if (name.endsWith(".ipynb")) return tab.waitFor(); // the scenario clicks on a cell
    await group.locator(`.monaco-editor[data-uri$="/${name}"] .view-line`).first().waitFor();
    await tab.click();
    await this.editorHasKeyboard(name);
  }

  /** Goes to a file that is open, in the leftmost group that has it. */
  async switchTo(name: string): Promise<void> {
    await this.page.locator(".tab", { hasText: name }).first().click();
    await this.editorHasKeyboard(name);
  }

  /** No answer of the server's arrives until `steps` are done. */
  async whileServerIsSlow(steps: () => Promise<void>): Promise<void> {
    const hold = `${this.log}.hold`;
    fs.writeFileSync(hold, "");
    await steps().finally(() => fs.rmSync(hold));
  }

  /** No webview is told by VS Code to take the keyboard until `steps` are done. */
  async whileHandOversAreLost(steps: () => Promise<void>): Promise<void> {
    const restore = await this.page.evaluateHandle(() => {
      const post = MessagePort.prototype.postMessage;
      MessagePort.prototype.postMessage = function (...given: [{ channel?: string }]) {
        if (given[0]?.channel !== "focus") post.apply(this, given);
      };
      return () => {
        MessagePort.prototype.postMessage = post;
      };
    });
    await steps().finally(() => restore.evaluate((undo) => undo()));
  }

  /** Presses the extension's key, and waits for the empty request box to take the keyboard. */
  async openBox(): Promise<void> {
    await this.press("Alt+m");
    await this.boxHasKeyboard("");
  }

  boxHasKeyboard(text?: string): Promise<void> {
    return eventually(async () => {
      const box = this.panel.locator("input:focus");
      assert.ok(await box.evaluate(() => document.hasFocus()), "the panel has no keyboard");
      if (text !== undefined) assert.equal(await box.inputValue(), text);
    });
  }

  async ask(request: string): Promise<void> {
    await this.openBox();
    await this.say(request);
  }

  /** Types into the empty box, and waits for the answer to all of it. */
  async say(request: string): Promise<void> {
    await this.page.keyboard.type(request.slice(0, 2));
    await this.page.keyboard.insertText(request.slice(2));
    await this.panel.getByRole("listbox", { name: request }).waitFor();
  }

  /** The first row whose text fits. */
  row(text: RegExp): Locator {
    return this.panel.getByRole("option").filter({ hasText: text }).first();
  }

  /** Moves to that row. */
  async choose(text: RegExp): Promise<void> {
    for (;;) {
      const [from, to] = [await placeOf(this.activeRow), await placeOf(this.row(text))];
      if (from === to) return;
      await this.press(from < to ? "ArrowDown" : "ArrowUp");
      await eventually(async () => assert.notEqual(await placeOf(this.activeRow), from));
    }
  }

  /** Puts the mouse on a part of the picture: on its middle, or a little way along a line. */
  async hover(name: string): Promise<{ x: number; y: number }> {
    const part = this.panel.locator(`.pictures.current .part[data-name="${name}"]`);
    return eventually(async () => {
      const frame = await part.locator("..").boundingBox();
      const spot = await part.evaluate((path: SVGPathElement) => {
        const { x, y, width, height } = path.getBBox();
        const along = path.getPointAtLength(path.getTotalLength() / 10);
        const middle = { x: x + width / 2, y: y + height / 2 };
        return path.classList.contains("solid") ? middle : { x: along.x, y: along.y };
      });
      assert.ok(frame);
      const x = frame.x + (spot.x * frame.width) / 1000;
      const y = frame.y + (spot.y * frame.height) / 1000;
      await this.page.mouse.move(x, y);
      assert.ok(await part.evaluate((path) => path.matches(":hover")), `${name} is covered`);
      return { x, y };
    });
  }

  line(text: string): Locator {
    return this.page.locator(".view-line", { hasText: text });
  }

  editorHasKeyboard(name = ""): Promise<void> {
    const own = name && `[data-uri$="${name}"]`;
    return this.page.locator(`.monaco-editor.focused${own}:focus-within`).waitFor();
  }

  /** The text of the editors in sight, a notebook's cells one after another. */
  async code(): Promise<string> {
    return (await this.lines()).map(({ text }) => text).join("\n");
  }

  shows(pattern: RegExp): Promise<void> {
    return eventually(async () => assert.match(await this.code(), pattern));
  }

  lights(pattern: RegExp): Promise<void> {
    return eventually(async () => assert.match((await this.highlights())[0] ?? "", pattern));
  }

  /** The lines that are lit, strongest first. */
  async highlights(): Promise<string[]> {
    const marks = await this.page.locator(".view-overlays [class*='ced-']").evaluateAll((all) =>
      all.map((mark) => ({
        top: mark.getBoundingClientRect().top,
        opacity: Number(getComputedStyle(mark).backgroundColor.match(/([\d.]+)\)/)?.[1]),
      })),
    );
    const lines = await this.lines();
    return marks
      .sort((a, b) => b.opacity - a.opacity)
      .map(({ top }) => lines.find((line) => Math.abs(line.top - top) < 3)?.text ?? "");
  }

  /** A picture that is up to date and decoded, and unlike each of `others`, as a data URI. */
  picture(side: "before" | "after", ...others: string[]): Promise<string> {
    return eventually(async () => {
      const image = this.panel.locator(`.pictures.current .${side} img`);
      const { width, src } = await image.evaluate(({ naturalWidth, src }: HTMLImageElement) => ({
        width: naturalWidth,
        src,
      }));
      assert.ok(width > 300, "the picture is not decoded");
      assert.ok(!others.includes(src), "the picture has not changed");
      return src;
    });
  }

  private async lines(): Promise<{ top: number; text: string }[]> {
    const lines = await this.page.locator(".view-line").evaluateAll((all) =>
      all.map((line) => ({
        top: line.getBoundingClientRect().top,
        text: line.textContent.replaceAll("\u00a0", " "),
      })),
    );
    return lines.sort((a, b) => a.top - b.top);
  }

  /** Returns once the list has closed: until then, it would take the keys that follow. */
  private async leaveList(key: string): Promise<void> {
    await this.page.locator(".quick-input-box input").press(key);
    await this.page.locator(".quick-input-widget").waitFor({ state: "hidden" });
  }

  /** Tried until it is listed: an extension's commands become known a while after start-up. */
  private async find(title: string): Promise<void> {
    const box = this.page.locator(".quick-input-box input");
    const row = this.page.locator(".quick-input-list .monaco-list-row.focused", { hasText: title });
    await eventually(async () => {
      if (await box.isVisible()) await this.leaveList("Escape"); // an open list is not refreshed
      // Not by F1, which a webview that is still loading would swallow.
      await this.page.locator(".command-center-center").click();
      await this.page.mouse.move(0, 0); // or its tooltip would cover the tabs
      await box.fill(`>${title}`);
      await row.waitFor({ timeout: PATIENCE_MS / 20 });
    });
  }
}

async function placeOf(row: Locator): Promise<number> {
  return Number((await row.getAttribute("id"))?.replace("option-", ""));
}
