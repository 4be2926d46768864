/** Which files the user has allowed to run: for previews, and apart from that, for real. */

import * as vscode from "vscode";
import type { Target } from "./target";
import type { View } from "./view";

class Allowed {
  // Not by name: the next untitled file gets the same one.
  private untitled = new WeakSet<Target["file"]>();

  constructor(
    private readonly store: vscode.Memento,
    private readonly key: string,
  ) {}

  has({ file }: Target): boolean {
    return this.untitled.has(file) || this.saved.includes(file.uri.toString());
  }

  async add({ file }: Target): Promise<void> {
    if (file.isUntitled) this.untitled.add(file);
    else await this.store.update(this.key, [...this.saved, file.uri.toString()]);
  }

  async clear(): Promise<void> {
    this.untitled = new WeakSet();
    await this.store.update(this.key, undefined);
  }

  private get saved(): string[] {
    return this.store.get(this.key, []);
  }
}

export class Consent {
  readonly previews: Allowed;
  readonly realRuns: Allowed;

  constructor(store: vscode.Memento) {
    this.previews = new Allowed(store, "allowedFiles");
    this.realRuns = new Allowed(store, "filesAllowedForReal");
  }

  permission(target: Target): View["permission"] {
    if (!vscode.workspace.isTrusted) return "untrusted";
    return this.previews.has(target) ? "allowed" : "unasked";
  }

  async forgetAll(): Promise<void> {
    await Promise.all([this.previews.clear(), this.realRuns.clear()]);
  }
}
