/** Decides what the panel shows, and for which file. */

import * as vscode from "vscode";
import { Consent } from "./consent";
import { Gallery } from "./gallery";
import { Highlights } from "./highlights";
import type { List } from "./list";
import { Panel } from "./panel";
import { Plot } from "./plot";
import type { Server } from "./server";
import { visibleRows } from "./settings";
import { Suggestions } from "./suggestions";
import { Target } from "./target";
import { type Action, BLANK, type Mode } from "./view";

const LISTS = { ask: Suggestions, gallery: Gallery, plot: undefined };

interface Visit {
  target: Target;
  plot: Plot;
  /** None while only the plot shows. */
  list: List | undefined;
}

export class Controller {
  private readonly highlights = new Highlights();
  private readonly consent: Consent;
  private readonly panel: Panel;
  private visit: Visit | undefined;
  private openings = 0;
  private accepting = false;

  constructor(
    private readonly server: Server,
    context: vscode.ExtensionContext,
  ) {
    this.consent = new Consent(context.globalState);
    this.panel = new Panel(vscode.Uri.joinPath(context.extensionUri, "dist"), {
      action: (action) =>
        this.act(action).catch((error: Error) => this.panel.show({ notice: error.message })),
      focus: () => this.visit?.list?.refresh(),
      close: () => this.leave(),
    });
  }

  /** For the file that the user is in. With no mode: the gallery if it is empty, else requests. */
  start(mode?: Mode): void {
    const target = this.panel.hasFocus ? this.visit?.target : Target.active();
    if (!target) {
      vscode.window.showInformationMessage("Put the cursor in a Python file or cell first.");
      return;
    }
    // A plot that needs no answer from the user leaves them the keyboard.
    this.panel.reveal(mode === "plot" && this.consent.permission(target) !== "unasked");
    this.server.retry();
    this.server.useInterpreterOf(target.file.uri);
    this.open(target, mode ?? (target.isEmpty ? "gallery" : "ask"), "");
  }

  changed({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (contentChanges.length && this.visit?.target.holds(document)) this.codeChanged();
  }

  notebookChanged({ notebook, contentChanges }: vscode.NotebookDocumentChangeEvent): void {
    if (contentChanges.length && this.visit?.target.notebook === notebook) this.codeChanged();
  }

  saved(file: Target["file"]): void {
    if (file === this.visit?.target.file && !this.visit.list && this.panel.isVisible) {
      this.visit.plot.draw();
    }
  }

  closed(document: vscode.TextDocument): void {
    if (document === this.visit?.target.document) this.panel.dispose();
  }

  interpreterChanged(): void {
    this.server.useInterpreterOf(this.visit?.target.file.uri);
    this.refresh();
  }

  /** After a change of permission, server or interpreter. */
  refresh(): void {
    if (!this.visit) return;
    const { target, plot, list } = this.visit;
    this.panel.show({ permission: this.consent.permission(target) });
    if (!plot.isAllowed) plot.stop();
    if (list) list.refresh();
    else if (this.panel.isVisible) plot.draw();
  }

  async forget(): Promise<void> {
    await this.consent.forgetAll();
    this.refresh();
  }

  dispose(): void {
    this.panel.dispose();
    this.highlights.dispose();
  }

  private open(target: Target, mode: Mode, request: string): void {
    const { server, panel, highlights, consent } = this;
    const sameFile = target.file === this.visit?.target.file;
    this.leave();
    const plot = new Plot(server, panel, consent, target);
    const Kind = LISTS[mode];
    const list = Kind && new Kind({ server, panel, highlights, plot, target });
    this.visit = { target, plot, list };
    panel.show({
      ...BLANK,
      ...(sameFile ? {} : { plot: null, plotState: "drawing" }),
      mode,
      request,
      opening: ++this.openings,
      file: target.name,
      permission: consent.permission(target),
      visibleRows: visibleRows(),
    });
    if (list) list.act({ type: "type", text: request });
    else plot.draw();
  }

  private leave(): void {
    this.visit?.list?.close();
    this.visit?.plot.stop();
    this.visit = undefined;
  }

  private codeChanged(): void {
    if (this.accepting) return;
    this.visit?.plot.outdate();
    // Once the language client, which hears of the change too, has told the server.
    setTimeout(() => this.visit?.list?.refresh(), 50);
  }

  private async act(action: Action): Promise<void> {
    if (!this.visit) return;
    const { target, list } = this.visit;
    switch (action.type) {
      case "open":
        return this.open(target, action.mode, action.text);
      case "allow":
        await this.consent.allow(target);
        this.refresh();
        return list ? undefined : target.focus();
      case "trust":
        return vscode.commands.executeCommand("workbench.trust.manage");
      case "close":
        return this.finish(this.visit);
      case "accept":
        return this.accept(this.visit);
      default:
        list?.act(action);
    }
  }

  private async accept(visit: Visit): Promise<void> {
    if (this.accepting) return; // a second Enter must not apply the edit twice
    this.accepting = true;
    try {
      if (await visit.list?.accept()) await this.finish(visit);
    } finally {
      this.accepting = false;
    }
  }

  /** Back to the code. The panel stays only if it has a plot to show. */
  private async finish({ target, plot, list }: Visit): Promise<void> {
    if (!plot.isAllowed) this.panel.dispose();
    else if (list) this.open(target, "plot", "");
    await target.focus();
  }
}
