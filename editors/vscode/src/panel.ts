/** The webview beside the editor. It holds what the page shows, and passes on what the user does. */

import * as vscode from "vscode";
import type { Action, Message, Update, View } from "./view";

export class Panel {
  private webviewPanel: vscode.WebviewPanel | undefined;
  private view: Partial<View> = {};
  private unsent: Partial<View> | undefined;

  constructor(
    private readonly assets: vscode.Uri,
    private readonly on: { action(action: Action): void; blur(): void; close(): void },
  ) {}

  get hasFocus(): boolean {
    return this.webviewPanel?.active ?? false;
  }

  get isVisible(): boolean {
    return this.webviewPanel?.visible ?? false;
  }

  get column(): vscode.ViewColumn | undefined {
    return this.webviewPanel?.viewColumn;
  }

  /** `taken` is the code's column, which the panel must not cover. */
  reveal(preserveFocus: boolean, taken: vscode.ViewColumn | undefined): void {
    if (this.webviewPanel) {
      const column = this.column === taken ? vscode.ViewColumn.Beside : undefined;
      this.webviewPanel.reveal(column, preserveFocus);
      if (!preserveFocus) this.post({ keyboard: "expect" });
      return;
    }
    const panel = vscode.window.createWebviewPanel(
      "codemend",
      "CodeMend",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus },
      { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [this.assets] },
    );
    panel.webview.html = this.page(panel.webview);
    panel.webview.onDidReceiveMessage((message: Message) => {
      if (message === "ready") this.post({ view: this.view });
      else if (message === "keyboard") this.returnKeyboardIfHidden();
      else if (message === "noKeyboard") this.letPageTakeKeyboard();
      else this.on.action(message);
    });
    panel.onDidChangeViewState(() => {
      if (panel.active) this.on.action({ type: "focus" });
      else this.on.blur();
    });
    panel.onDidDispose(() => {
      this.webviewPanel = undefined;
      this.view = {};
      this.on.close();
    });
    this.webviewPanel = panel;
  }

  /** Changes that are made together arrive together: a row never shows with another's state. */
  show(view: Partial<View>): void {
    Object.assign(this.view, view);
    if (!this.unsent) {
      queueMicrotask(() => {
        this.post({ view: this.unsent ?? {} });
        this.unsent = undefined;
      });
    }
    this.unsent = { ...this.unsent, ...view };
  }

  post(update: Update): void {
    void this.webviewPanel?.webview.postMessage(update);
  }

  dispose(): void {
    this.webviewPanel?.dispose();
  }

  /**
   * VS Code may hear late that a page has lost the keyboard, and then forgets that it was to have
   * it. The page takes it instead, since a second hand-over could be lost too.
   */
  private letPageTakeKeyboard(): void {
    if (this.hasFocus) this.post({ keyboard: "take" });
  }

  /** VS Code gives a page the keyboard with a delay, by when a file may have opened on top of it. */
  private returnKeyboardIfHidden(): void {
    if (this.isVisible) return;
    void vscode.commands.executeCommand("workbench.action.focusActiveEditorGroup");
  }

  /** Nothing of the user's is in it: their text arrives in messages, and becomes text nodes. */
  private page(webview: vscode.Webview): string {
    const nonce = crypto.randomUUID();
    const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(this.assets, name));
    const policy = [
      "default-src 'none'",
      "base-uri 'none'",
      "form-action 'none'",
      "img-src data:",
      `style-src ${webview.cspSource}`,
      `script-src 'nonce-${nonce}'`,
    ];
    return `<!doctype html>
      <html lang="en">
        <head>
          <meta charset="utf-8">
          <meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
          <link rel="stylesheet" href="${asset("page.css")}">
        </head>
        <body><script nonce="${nonce}" src="${asset("page.js")}"></script></body>
      </html>`;
  }
}
