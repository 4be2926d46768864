/** Which files the user has allowed to run. */

import * as vscode from "vscode";
import type { Target } from "./target";
import type { View } from "./view";

const KEY = "allowedFiles";

export class Consent {
  // Not by name: the next untitled file gets the same one.
  private untitled = new WeakSet<Target["file"]>();

  constructor(private readonly store: vscode.Memento) {}

  permission({ file }: Target): View["permission"] {
    if (!vscode.workspace.isTrusted) return "untrusted";
    const allowed = this.untitled.has(file) || this.saved.includes(file.uri.toString());
    return allowed ? "allowed" : "unasked";
  }

  async allow({ file }: Target): Promise<void> {
    if (file.isUntitled) this.untitled.add(file);
    else await this.store.update(KEY, [...this.saved, file.uri.toString()]);
  }

  async forgetAll(): Promise<void> {
    this.untitled = new WeakSet();
    await this.store.update(KEY, undefined);
  }

  private get saved(): string[] {
    return this.store.get(KEY, []);
  }
}
