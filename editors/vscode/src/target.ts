/** The script or notebook cell that the panel is about. */

import * as path from "node:path";
import * as vscode from "vscode";
import { type Range, TextDocumentEdit, TextEdit, type WorkspaceEdit } from "vscode-languageclient";
import type { Place } from "./protocol";

export class Target {
  readonly notebook: vscode.NotebookDocument | undefined;

  private constructor(
    readonly document: vscode.TextDocument,
    private cursor: vscode.Position,
    private readonly column: vscode.ViewColumn | undefined,
  ) {
    this.notebook = vscode.workspace.notebookDocuments.find((notebook) =>
      notebook.getCells().some((cell) => cell.document === document),
    );
  }

  /** Where the user is working, if that is Python. */
  static active(): Target | undefined {
    const { activeTextEditor: editor, activeNotebookEditor: cells } = vscode.window;
    const cell = cells?.notebook.cellCount ? cells.notebook.cellAt(cells.selection.start) : null;
    const document = cell?.document ?? editor?.document;
    if (document?.languageId !== "python") return undefined;
    const end = document.lineAt(document.lineCount - 1).range.end;
    const cursor = editor?.document === document ? editor.selection.active : end;
    return new Target(document, cursor, (cells ?? editor)?.viewColumn);
  }

  get file(): vscode.TextDocument | vscode.NotebookDocument {
    return this.notebook ?? this.document;
  }

  get name(): string {
    return path.posix.basename(this.file.uri.path);
  }

  get isEmpty(): boolean {
    return this.documents.every((document) => !document.getText().trim());
  }

  get place(): Place {
    this.cursor = this.editor?.selection.active ?? this.cursor;
    const { line, character } = this.cursor;
    return { textDocument: { uri: this.document.uri.toString() }, position: { line, character } };
  }

  /** Changes whenever any of the code does. */
  get revision(): string {
    return this.documents.map(({ uri, version }) => `${uri.fragment}:${version}`).join();
  }

  holds(document: vscode.TextDocument): boolean {
    return this.documents.includes(document);
  }

  /** As one undo step. False, with nothing changed, if the code is no longer at `revision`. */
  async apply(edit: WorkspaceEdit, revision: string): Promise<boolean> {
    if (revision !== this.revision) return false;
    const whole = new vscode.WorkspaceEdit();
    for (const { uri, range, text } of replacements(edit)) whole.replace(uri, range, text);
    return vscode.workspace.applyEdit(whole);
  }

  /** Scrolls to where an edit would go. */
  reveal(edit: WorkspaceEdit): void {
    const last = replacements(edit).at(-1); // the first is often an import
    if (last?.uri.toString() !== this.document.uri.toString()) return;
    const { line } = last.range.start;
    const start = new vscode.Range(line, 0, line, 0);
    this.editor?.revealRange(start, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }

  async focus(): Promise<void> {
    // Without a selection, a cell would be selected but not get the keyboard.
    const selection = this.editor?.selection ?? new vscode.Range(this.cursor, this.cursor);
    await vscode.window.showTextDocument(this.document, { viewColumn: this.column, selection });
  }

  private get documents(): vscode.TextDocument[] {
    return this.notebook?.getCells().map((cell) => cell.document) ?? [this.document];
  }

  private get editor(): vscode.TextEditor | undefined {
    const editors = vscode.window.visibleTextEditors.filter((e) => e.document === this.document);
    return editors.find((editor) => editor.viewColumn === this.column) ?? editors[0];
  }
}

export function editorRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

function replacements(edit: WorkspaceEdit) {
  return (edit.documentChanges ?? []).filter(TextDocumentEdit.is).flatMap((change) =>
    change.edits.filter(TextEdit.is).map(({ range, newText }) => ({
      uri: vscode.Uri.parse(change.textDocument.uri),
      range: editorRange(range),
      text: newText,
    })),
  );
}
