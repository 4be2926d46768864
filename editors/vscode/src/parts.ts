/** The figure's parts as a list, so that the keyboard can point at them. */

import { type List, type Surroundings, within } from "./list";
import type { Part } from "./protocol";
import type { ListAction } from "./view";

export class Parts implements List {
  text = "";
  /** The part whose members are listed, such as a series of bars. */
  private parent: number | undefined;
  /** Indexes into the figure's parts. */
  private rows: number[] = [];
  private active = 0;
  private drawing = Promise.resolve();
  private isClosed = false;

  constructor(private readonly env: Surroundings) {
    this.refresh();
  }

  act(action: ListAction): void {
    const row = this.rows[this.active];
    if (action.type === "select") this.select(action.index);
    if (action.type === "move") this.select(this.active + action.by);
    if (action.type === "deeper" && row !== undefined && this.hasMembers(row)) this.list(row);
    if (action.type === "back" && this.parent !== undefined) this.list(undefined, this.parent);
    if (action.type === "type") {
      this.text = action.text;
      this.list(this.parent);
    }
  }

  settled(): Promise<void> {
    return this.drawing;
  }

  refresh(): void {
    const { panel, plot } = this.env;
    if (panel.hasFocus) plot.draw();
    this.drawing = plot.settled().then(() => {
      if (!this.isClosed) this.list(this.parent, this.rows[this.active]);
    });
  }

  async accept(): Promise<boolean> {
    const row = this.rows[this.active];
    if (row !== undefined) this.env.point(row);
    return false;
  }

  close(): void {
    this.isClosed = true;
    this.env.highlights.showPart(undefined);
  }

  private get parts(): Part[] {
    return this.env.plot.study.parts ?? [];
  }

  private hasMembers(index: number): boolean {
    return this.parts.some(({ parent }) => parent === index);
  }

  private list(parent: number | undefined, wanted?: number): void {
    const words = this.text.toLowerCase().split(/\s+/).filter(Boolean);
    const fits = (part: Part) =>
      (part.parent === parent || (words.length > 0 && parent === undefined)) &&
      words.every((word) => part.name.toLowerCase().includes(word));
    const found = [...this.parts.entries()].filter(([, part]) => fits(part));
    const owner = parent === undefined ? undefined : this.parts[parent];
    this.parent = owner && parent;
    this.rows = found.map(([index]) => index);
    this.env.panel.show({
      rows: found.map(([index, { name, code }]) => ({
        title: name,
        code,
        hasLayer: this.hasMembers(index),
      })),
      request: this.text,
      scope: owner ? [owner.name] : [],
      notice: found.length ? null : this.whyNone,
    });
    this.select(this.rows.indexOf(wanted ?? -1));
  }

  private get whyNone(): string {
    return this.parts.length
      ? "No part has that name."
      : "The parts are listed once a figure is drawn.";
  }

  private select(index: number): void {
    const { panel, highlights, target } = this.env;
    this.active = within(index, this.rows);
    const part = this.parts[this.rows[this.active] ?? -1];
    panel.show({ active: this.active, pointed: part ?? null });
    highlights.showPart(part);
    target.reveal(part ?? {});
  }
}
