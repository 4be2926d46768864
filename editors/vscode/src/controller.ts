/** Decides what the panel shows, and for which file. */

import * as vscode from "vscode";
import { Consent } from "./consent";
import { Gallery } from "./gallery";
import { Highlights } from "./highlights";
import { type List, NOT_APPLIED } from "./list";
import { Panel } from "./panel";
import { Parts } from "./parts";
import { Plot } from "./plot";
import type { Point } from "./protocol";
import type { Server } from "./server";
import { visibleRows } from "./settings";
import { Suggestions } from "./suggestions";
import { Target } from "./target";
import { type Action, BLANK, type Mode } from "./view";

const LISTS = { ask: Suggestions, gallery: Gallery, parts: Parts, plot: undefined };
/** These mean the same whatever the rows are, and must work while the server is slow. */
const AT_ONCE: Action["type"][] = ["close", "hover", "thumbnail", "stopRealRun"];
const BEFORE_THE_ROWS: Action["type"][] = ["type", "open", "allow", "trust"];

interface Visit {
  target: Target;
  plot: Plot;
  mode: Mode;
  /** None while only the plot shows. */
  list: List | undefined;
}

export class Controller {
  private readonly highlights = new Highlights();
  private readonly consent: Consent;
  private readonly panel: Panel;
  private visit: Visit | undefined;
  /** Where the user has gone while the panel kept showing a plot. */
  private elsewhere: Target | undefined;
  /** What the user has done in the panel, which is carried out in that order. */
  private actions: Action[] = [];
  private openings = 0;

  constructor(
    private readonly server: Server,
    context: vscode.ExtensionContext,
  ) {
    this.consent = new Consent(context.globalState);
    this.panel = new Panel(vscode.Uri.joinPath(context.extensionUri, "dist"), {
      action: (action) => void this.take(action),
      blur: () => this.dropWaitingKeys(),
      close: () => this.leave(),
    });
  }

  /** For the file that the user is in. With no mode: the gallery if it is empty, else requests. */
  async start(mode?: Mode): Promise<void> {
    const { panel } = this;
    const target = panel.hasFocus ? (this.elsewhere ?? this.visit?.target) : Target.active();
    if (!target) {
      vscode.window.showInformationMessage("Put the cursor in a Python file or cell first.");
      return;
    }
    this.server.retry();
    this.server.useSettingsOf(target.file.uri);
    await target.showBeside(panel.column);
    // A plot that needs no answer from the user leaves them the keyboard.
    panel.reveal(mode === "plot" && this.consent.permission(target) !== "unasked", target.column);
    this.actions = [];
    const { list, plot } = this.open(target, mode ?? (target.isEmpty ? "gallery" : "ask"), "");
    if (list instanceof Suggestions) plot.draw(); // starts the worker while the model answers
  }

  /** An open list follows the cursor. A plot stays until the user asks for something. */
  moved(): void {
    const { visit } = this;
    const here = visit && !this.panel.hasFocus ? Target.active() : undefined;
    if (!(visit && here)) return;
    this.elsewhere = undefined;
    if (here.document === visit.target.document) {
      visit.target.follow(here);
      this.refreshSoon();
    } else if (!visit.list) this.elsewhere = here;
    else this.open(here, visit.mode, visit.list.text);
  }

  changed({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (contentChanges.length && this.visit?.target.holds(document)) this.codeChanged();
  }

  notebookChanged({ notebook, contentChanges }: vscode.NotebookDocumentChangeEvent): void {
    if (contentChanges.length && this.visit?.target.notebook === notebook) this.codeChanged();
  }

  saved(file: Target["file"]): void {
    if (file === this.visit?.target.file && !this.visit.list && this.panel.isVisible) {
      this.visit.plot.draw({ withFaults: true });
    }
  }

  closed(document: vscode.TextDocument): void {
    if (document === this.elsewhere?.document) this.elsewhere = undefined;
    if (document === this.visit?.target.document) this.panel.dispose();
  }

  settingsChanged(): void {
    this.server.useSettingsOf(this.visit?.target.file.uri);
    this.visit?.plot.forget();
    this.refresh();
  }

  async forget(): Promise<void> {
    await this.consent.forgetAll();
    this.refresh();
  }

  dispose(): void {
    this.panel.dispose();
    this.highlights.dispose();
  }

  /** After a change of permission, server or interpreter. */
  private refresh(): void {
    if (!this.visit) return;
    const { target, plot, list } = this.visit;
    this.panel.show({ permission: this.consent.permission(target) });
    if (!plot.isAllowed) plot.stop();
    if (list) list.refresh();
    else if (this.panel.isVisible) plot.draw({ withFaults: true });
  }

  private open(place: Target, mode: Mode, request: string): Visit {
    const { server, panel, highlights, consent, visit: old } = this;
    const kept = place.document === old?.target.document ? old : undefined;
    old?.list?.close();
    if (kept) kept.plot.stop();
    else old?.plot.close();
    if (place.file !== old?.target.file) server.useSettingsOf(place.file.uri);
    kept?.target.follow(place);
    const target = kept?.target ?? place;
    const plot = kept?.plot ?? new Plot(server, panel, consent, target);
    panel.show({
      ...BLANK,
      ...target.names,
      mode,
      request,
      opening: { count: ++this.openings, keepsText: request === old?.list?.text },
      permission: consent.permission(target),
      visibleRows: visibleRows(),
    });
    const Kind = LISTS[mode];
    const point = (part: number) => this.point(part);
    const list = Kind && new Kind({ server, panel, highlights, plot, target, point });
    this.visit = { target, plot, mode, list };
    this.elsewhere = undefined;
    if (list) list.act({ type: "type", text: request });
    else plot.draw({ withFaults: true });
    return this.visit;
  }

  private leave(): void {
    this.visit?.list?.close();
    this.visit?.plot.close();
    this.highlights.showPart(undefined);
    this.visit = this.elsewhere = undefined;
    this.actions = [];
  }

  private codeChanged(): void {
    if (!this.visit) return;
    this.visit.plot.outdate();
    this.visit.plot.forget();
    this.highlights.showPart(undefined);
    this.panel.show(this.visit.target.names);
    this.refreshSoon();
  }

  /** Once the language client, which hears of a change too, has told the server. */
  private refreshSoon(): void {
    const { list } = this.visit ?? {};
    setTimeout(() => list === this.visit?.list && list?.refresh());
  }

  /** Keys may come faster than answers. Each acts on the rows for all that came before it. */
  private async take(action: Action): Promise<void> {
    const tell = (error: Error) => this.panel.show({ notice: error.message });
    if (AT_ONCE.includes(action.type)) return this.act(action).catch(tell);
    const { actions } = this;
    if (actions.push(action) > 1) return;
    for (let next = actions[0]; next; next = actions[0]) {
      if (!BEFORE_THE_ROWS.includes(next.type)) await this.visit?.list?.settled();
      if (actions !== this.actions) return;
      await this.act(next).catch(tell);
      if (actions !== this.actions) return;
      actions.shift();
    }
  }

  /** The user has moved on: these would act on other rows, or call the user back. Text stays. */
  private dropWaitingKeys(): void {
    const typed = this.actions.findLast(({ type }) => type === "type");
    this.actions = [];
    if (typed) void this.take(typed);
  }

  private async act(action: Action): Promise<void> {
    const { visit } = this;
    if (!visit) return;
    const { target, plot, list } = visit;
    switch (action.type) {
      case "focus":
        if (!list) return;
        list.refresh();
        return target.showBeside(this.panel.column);
      case "open":
        return this.open(this.elsewhere ?? target, action.mode, action.text).target.showBeside(
          this.panel.column,
        );
      case "allow":
        await this.consent.previews.add(target);
        this.refresh();
        return list ? undefined : target.focus();
      case "trust":
        return vscode.commands.executeCommand("workbench.trust.manage");
      case "runForReal":
      case "allowForReal":
      case "withdrawQuestion":
      case "stopRealRun":
        return plot[action.type]();
      case "close":
        return this.finish(visit);
      case "accept":
        return (await list?.accept(action.seen)) ? this.finish(visit) : undefined;
      case "repair":
        return this.repair(visit, action.fault);
      case "hover":
        return this.highlights.showPart(plot.study.parts?.[action.part ?? -1]);
      case "point":
        this.point(action.part);
        return target.showBeside(this.panel.column);
      case "drag":
        return this.drag(action.part, action.by);
      default:
        list?.act(action);
    }
  }

  private point(part: number): void {
    if (!this.visit?.plot.study.parts?.[part]) return;
    const { list } =
      this.visit.mode === "ask" ? this.visit : this.open(this.visit.target, "ask", "");
    if (list instanceof Suggestions) list.point(part);
  }

  private async drag(part: number, by: Point): Promise<void> {
    if (!this.visit?.plot.study.parts?.[part]?.movable) return;
    this.point(part);
    const { visit } = this;
    visit.list?.act({ type: "nudge", by });
    await visit.list?.settled();
    if (visit === this.visit) await this.act({ type: "accept", seen: true });
  }

  private async repair(visit: Visit, fault: number): Promise<void> {
    const { faults, revision } = visit.plot.study;
    const repair = faults?.[fault]?.repairs[0];
    if (!repair) return;
    if (!(await visit.target.apply(repair.edit, revision))) throw new Error(NOT_APPLIED);
    await this.finish(visit);
  }

  /** Back to the code. The panel stays only if it has a plot to show. */
  private async finish({ target, plot }: Visit): Promise<void> {
    this.actions = []; // a second Enter must not apply anything more
    this.highlights.showPart(undefined);
    plot.withdrawQuestion();
    if (!plot.isAllowed) this.panel.dispose();
    else this.open(target, "plot", "");
    await target.focus();
  }
}
