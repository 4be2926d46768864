/** Draws the target's figures and studies them. All that runs its code passes here. */

import * as vscode from "vscode";
import type { WorkspaceEdit } from "vscode-languageclient";
import type { Consent } from "./consent";
import { Latest } from "./latest";
import type { Panel } from "./panel";
import type { Fault, Image, Part, PreviewParams, PreviewResult } from "./protocol";
import type { Server } from "./server";
import type { Target } from "./target";
import { offersRealRun } from "./view";

const DPI = 120;

interface Wanted {
  edit?: WorkspaceEdit;
  /** The edits likely to be drawn next. */
  ahead?: WorkspaceEdit[];
  withFaults?: boolean;
}

/** What is known of the unedited pictures, for one revision of the code. */
interface Study {
  revision: string;
  pictures?: string;
  parts?: Part[];
  faults?: Fault[];
}

const failure = (message: string): PreviewResult => ({ images: [], error: { message } });

export class Plot {
  study: Study = { revision: "" };
  private wanted: Wanted = {};
  private shown: PreviewResult | null = null;
  private realRun: vscode.CancellationTokenSource | undefined;
  /** No preview can better it, so it stays for as long as its edit is the one wanted. */
  private realPicture: { subject: string; result: PreviewResult } | undefined;
  private isAsking = false;
  private isOutdated = true;
  private isClosed = false;
  private readonly previews = new Latest((message) => this.show(failure(message)));
  private readonly studies = new Latest((notice) => this.panel.show({ notice }));

  constructor(
    private readonly server: Server,
    private readonly panel: Panel,
    private readonly consent: Consent,
    private readonly target: Target,
  ) {
    panel.show({ plot: null, plotState: "outdated", realRun: "none", parts: [], faults: [] });
  }

  get isAllowed(): boolean {
    return this.consent.permission(this.target) === "allowed";
  }

  /** The pictures are not the script's own, so they say nothing about an edit. */
  get isHeld(): boolean {
    return this.shown?.error?.held ?? false;
  }

  draw(wanted: Wanted = {}): void {
    if (!this.isAllowed) return;
    this.stop();
    this.wanted = wanted;
    this.isOutdated = false;
    const params = { ...this.params, ahead: wanted.ahead };
    const real = this.realPicture?.subject === this.subject && this.realPicture.result;
    this.panel.show({ plotState: "drawing" });
    this.previews.run(
      async (token) => real || this.server.request("preview", params, token),
      (result) => {
        this.show(result);
        this.studyFurther(result.before ?? result.images);
      },
    );
  }

  /** Waits for the picture, and for what is found out about it. */
  async settled(): Promise<void> {
    await this.previews.settled();
    await this.studies.settled();
  }

  /** Runs the code once with all its effects, or asks whether it may. Only a key may lead here. */
  runForReal(): void {
    if (this.realRun || !this.isAllowed || !offersRealRun(this.shown)) return;
    if (this.isOutdated) this.draw();
    this.ask(!this.consent.realRuns.has(this.target));
    if (this.isAsking) return;
    const { subject } = this;
    this.stop();
    this.realRun = new vscode.CancellationTokenSource();
    const { token } = this.realRun;
    this.panel.show({ realRun: "running", plotState: "drawing" });
    void this.server
      .request("preview", { ...this.params, forReal: true }, token)
      .catch((error: Error) => failure(error.message))
      .then((result) => {
        this.realRun = undefined;
        if (!token.isCancellationRequested) {
          this.realPicture = { subject, result: { ...result, fromRealRun: true } };
        }
        if (this.isClosed) return;
        this.panel.show({ realRun: "none" });
        if (!this.isOutdated) this.draw(this.wanted);
      });
  }

  async allowForReal(): Promise<void> {
    if (!this.isAsking) return;
    await this.consent.realRuns.add(this.target);
    this.runForReal();
  }

  withdrawQuestion(): void {
    this.ask(false);
  }

  stopRealRun(): void {
    this.realRun?.cancel();
  }

  outdate(): void {
    this.stop();
    this.isOutdated = true;
    this.panel.show({ plotState: "outdated" });
  }

  /** Without running anything. */
  outdateUnlessOf(edit: WorkspaceEdit | undefined): void {
    if (JSON.stringify(edit) !== JSON.stringify(this.wanted.edit)) this.outdate();
  }

  forget(): void {
    this.study = { revision: "" };
    this.panel.show({ parts: [], faults: [] });
  }

  /** A real run goes on: only the user ends it. */
  stop(): void {
    this.previews.cancel();
    this.studies.cancel();
  }

  close(): void {
    this.stop();
    this.isClosed = true;
  }

  private get params(): PreviewParams {
    const { edit } = this.wanted;
    return { ...this.target.place, edit, compare: edit !== undefined, dpi: DPI };
  }

  private get subject(): string {
    return JSON.stringify([this.target.revision, this.wanted.edit]);
  }

  private ask(isAsking: boolean): void {
    this.isAsking = isAsking;
    if (!this.realRun) this.panel.show({ realRun: isAsking ? "asking" : "none" });
  }

  private show(plot: PreviewResult): void {
    this.shown = plot;
    this.panel.show({ plot, plotState: "current" });
  }

  private studyFurther(unedited: Image[]): void {
    const { place, revision } = this.target;
    const pictures = unedited.map(({ data }) => data).join();
    if (this.study.revision !== revision || this.study.pictures !== pictures) {
      this.forget();
      this.study = { revision, pictures };
    }
    if (!pictures) return;
    const { study } = this;
    this.studies.run(
      async (token) => {
        if (!study.parts) {
          study.parts = (await this.server.request("parts", place, token)).parts;
          if (this.study === study) this.panel.show({ parts: study.parts });
        }
        if (this.wanted.withFaults && !study.faults && !token.isCancellationRequested) {
          study.faults = (await this.server.request("look", place, token)).faults;
          if (this.study === study) this.panel.show({ faults: study.faults });
        }
      },
      () => {},
    );
  }
}
