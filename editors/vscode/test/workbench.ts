/** What a user can do and see in the editor. */

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { FrameLocator, Locator, Page } from "playwright-core";

export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 120_000);

/** Repeats `check` until it no longer throws. */
export async function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(150);
    }
  }
}

export class Workbench {
  readonly panel: FrameLocator;
  readonly activeRow: Locator;

  constructor(
    readonly page: Page,
    readonly folder: string,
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
    await this.find(">CodeMend", "CodeMend");
    await this.press("Escape");
  }

  async command(title: string): Promise<void> {
    await this.pick(`>${title}`, title);
  }

  async open(name: string): Promise<void> {
    await this.pick(name, name);
    await this.page.locator(".tab.active", { hasText: name }).waitFor();
    await this.page.locator(".editor-instance .view-line, .cell-editor-part").first().waitFor();
  }

  /** Presses the extension's key, and waits for the request box to take the keyboard. */
  async openBox(): Promise<void> {
    await this.press("Alt+m");
    await this.panel.locator("input:focus").waitFor();
  }

  /** Types a request, and waits for the answer to all of it. */
  async ask(request: string): Promise<void> {
    await this.openBox();
    await this.page.keyboard.type(request, { delay: 20 });
    await this.panel.getByRole("listbox", { name: request }).waitFor();
  }

  /** Moves down the list to the first row that writes `code`. */
  async choose(code: RegExp): Promise<void> {
    await eventually(async () => {
      const rows = await this.panel.locator("[role=option] code").allTextContents();
      const wanted = rows.findIndex((row) => code.test(row));
      assert.notEqual(wanted, -1, `${code} is not among ${rows.join(" | ")}`);
      const active = Number((await this.activeRow.getAttribute("id"))?.replace("option-", ""));
      if (active !== wanted) await this.press(active < wanted ? "ArrowDown" : "ArrowUp");
      assert.equal(active, wanted);
    });
  }

  editorHasKeyboard(): Promise<void> {
    return this.page.locator(".monaco-editor.focused:focus-within").waitFor();
  }

  /** The text of the editors in sight, a notebook's cells one after another. */
  async code(): Promise<string> {
    return (await this.lines()).map(({ text }) => text).join("\n");
  }

  shows(pattern: RegExp): Promise<void> {
    return eventually(async () => assert.match(await this.code(), pattern));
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
  private async pick(typed: string, label: string): Promise<void> {
    const list = this.page.locator(".quick-input-widget");
    await eventually(async () => {
      await this.find(typed, label);
      await this.press("Enter");
      await list.waitFor({ state: "hidden", timeout: 5000 });
    });
  }

  /** Tried until it is listed: extensions and files become known a while after start-up. */
  private async find(typed: string, label: string): Promise<void> {
    const box = this.page.locator(".quick-input-box input");
    const row = this.page.locator(".quick-input-list .monaco-list-row.focused", { hasText: label });
    await eventually(async () => {
      if (await box.isVisible()) await this.press("Escape"); // an open list is not refreshed
      await this.press("F1");
      await box.fill(typed, { timeout: 5000 });
      await row.waitFor({ timeout: 5000 });
    });
  }
}
