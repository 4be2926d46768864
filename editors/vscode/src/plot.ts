/** Draws the target's figures. Every preview passes here, and none without permission. */

import type { WorkspaceEdit } from "vscode-languageclient";
import type { Consent } from "./consent";
import { Latest } from "./latest";
import type { Panel } from "./panel";
import type { Server } from "./server";
import type { Target } from "./target";

const DPI = 120;
const PAUSE_MS = 120; // rows that the user only passes over are not drawn

export class Plot {
  private readonly previews = new Latest((message) =>
    this.panel.show({ plot: { images: [], error: { message } }, plotState: "current" }),
  );

  constructor(
    private readonly server: Server,
    private readonly panel: Panel,
    private readonly consent: Consent,
    private readonly target: Target,
  ) {}

  get isAllowed(): boolean {
    return this.consent.permission(this.target) === "allowed";
  }

  draw(edit?: WorkspaceEdit): void {
    if (!this.isAllowed) return;
    const params = { ...this.target.place, edit, compare: edit !== undefined, dpi: DPI };
    this.panel.show({ plotState: "drawing" });
    this.previews.run(
      (token) => this.server.request("preview", params, token),
      (plot) => this.panel.show({ plot, plotState: "current" }),
      PAUSE_MS,
    );
  }

  drawn(): Promise<void> {
    return this.previews.settled();
  }

  outdate(): void {
    this.stop();
    this.panel.show({ plotState: "outdated" });
  }

  stop(): void {
    this.previews.cancel();
  }
}
