/** The examples that fit a request, and their thumbnails. */

import * as vscode from "vscode";
import { Latest } from "./latest";
import { type List, NOT_APPLIED, type Surroundings, within } from "./list";
import type { Example } from "./protocol";
import type { ListAction } from "./view";

export class Gallery implements List {
  text = "";
  private examples: Example[] = [];
  private active = 0;
  private readonly searches = new Latest((notice) => this.env.panel.show({ notice }));
  /** Cancelled with each search, so that its best examples need not queue behind older ones. */
  private thumbnails = new vscode.CancellationTokenSource();

  constructor(private readonly env: Surroundings) {}

  act(action: ListAction): void {
    if (action.type === "type") this.search(action.text);
    if (action.type === "select") this.select(action.index);
    if (action.type === "thumbnail") void this.draw(action.id);
    if (action.type === "move") this.select(this.active + action.by);
  }

  settled(): Promise<void> {
    return this.searches.settled();
  }

  refresh(): void {
    this.env.panel.show({ examples: this.examples }); // the page asks again for missing thumbnails
  }

  async accept(): Promise<boolean> {
    const { server, target, panel } = this.env;
    const example = this.examples[this.active];
    if (!example) return false;
    const { place, revision } = target;
    const { edit } = await server.request("gallery/insert", { ...place, id: example.id });
    const applied = await target.apply(edit, revision);
    if (!applied) panel.show({ notice: NOT_APPLIED });
    return applied;
  }

  close(): void {
    this.searches.cancel();
    this.thumbnails.cancel();
    this.examples = [];
  }

  private search(query: string): void {
    this.text = query;
    this.searches.run(
      (token) => this.env.server.request("gallery", { query }, token),
      ({ examples, message }) => {
        this.thumbnails.cancel();
        this.thumbnails = new vscode.CancellationTokenSource();
        this.examples = examples;
        this.active = 0;
        this.env.panel.show({ examples, request: query, active: 0, notice: message ?? null });
      },
    );
  }

  private select(index: number): void {
    this.active = within(index, this.examples);
    this.env.panel.show({ active: this.active });
  }

  private async draw(id: string): Promise<void> {
    const { server, panel } = this.env;
    const { token } = this.thumbnails;
    if (!vscode.workspace.isTrusted) return;
    try {
      panel.post({ id, thumbnail: await server.request("gallery/thumbnail", { id }, token) });
    } catch (error) {
      if (!token.isCancellationRequested) panel.post({ id, thumbnail: (error as Error).message });
    }
  }
}
