/** The script or notebook cell that the panel is about. */

import * as path from "node:path";
import * as vscode from "vscode";
import { type Range, TextDocumentEdit, TextEdit, type WorkspaceEdit } from "vscode-languageclient";
import type { Place } from "./protocol";

export class Target {
  readonly notebook: vscode.NotebookDocument | undefined;

  private constructor(
    readonly document: vscode.TextDocument,
    /** None for a cell that is selected but has never had the cursor. */
    private source: vscode.TextEditor | undefined,
    public column: vscode.ViewColumn | undefined,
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
    const source = editor?.document === document ? editor : undefined;
    return new Target(document, source, (cells ?? editor)?.viewColumn);
  }

  get file(): vscode.TextDocument | vscode.NotebookDocument {
    return this.notebook ?? this.document;
  }

  /** For the panel's page. */
  get names() {
    const cells = this.notebook?.getCells().map((cell) => cell.document.uri.toString()) ?? [];
    const cell = cells.indexOf(this.document.uri.toString()) + 1;
    return { file: path.posix.basename(this.file.uri.path), cells, cell };
  }

  get isEmpty(): boolean {
    return this.documents.every((document) => !document.getText().trim());
  }

  get place(): Place {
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

  /** Takes the cursor of a later target in the same document, such as a split's other half. */
  follow({ source, column }: Target): void {
    this.source = source ?? this.source;
    this.column = column;
  }

  /** As one undo step. False, with nothing changed, if the code is no longer at `revision`. */
  async apply(edit: WorkspaceEdit, revision: string): Promise<boolean> {
    const changes = replacements(edit);
    const isCurrent = ({ uri, version }: (typeof changes)[number]) =>
      this.documents.some((own) => own.uri.toString() === uri && own.version === version);
    if (revision !== this.revision || !changes.every(isCurrent)) return false;
    const whole = new vscode.WorkspaceEdit();
    for (const { uri, range, text } of changes) {
      whole.replace(vscode.Uri.parse(uri), editorRange(range), text);
    }
    if (!(await vscode.workspace.applyEdit(whole))) return false;
    const { cells, cell } = this.names;
    for (const other of new Set(changes.map(({ uri }) => cells.indexOf(uri) + 1))) {
      if (other === cell) continue;
      void vscode.window.showInformationMessage(`The edit changed cell ${other}. Run it again.`);
    }
    return true;
  }

  /** Scrolls to where an edit would go. */
  revealEdit(edit: WorkspaceEdit): void {
    this.reveal(replacements(edit).at(-1) ?? {}); // the first is often an import
  }

  reveal({ uri, range }: { uri?: string; range?: Range }): void {
    if (!range || uri !== this.document.uri.toString()) return;
    const start = new vscode.Range(range.start.line, 0, range.start.line, 0);
    this.editor?.revealRange(start, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }

  /** Brings the file into sight outside the panel's column, if there is another. */
  async showBeside(panel: vscode.ViewColumn | undefined): Promise<void> {
    const { visibleNotebookEditors, visibleTextEditors, tabGroups } = vscode.window;
    const shown = [
      ...visibleNotebookEditors.filter(({ notebook }) => notebook === this.file),
      ...visibleTextEditors.filter(({ document }) => document === this.file),
    ].map(({ viewColumn }) => viewColumn);
    const columns = [this.column, ...shown, ...tabGroups.all.map(({ viewColumn }) => viewColumn)];
    const viewColumn = columns.find((column) => column && column !== panel);
    if (!(panel && viewColumn)) return;
    this.column = viewColumn;
    if (!shown.includes(viewColumn)) await this.show(true);
  }

  focus(): Promise<void> {
    return this.show(false);
  }

  private async show(preserveFocus: boolean): Promise<void> {
    // Without a selection, a cell would be selected but not get the keyboard.
    const selection = this.source?.selection ?? new vscode.Range(this.cursor, this.cursor);
    const options = { viewColumn: this.column, selection, preserveFocus };
    this.source = await vscode.window.showTextDocument(this.document, options);
  }

  private get cursor(): vscode.Position {
    const { document, source } = this;
    return source?.selection.active ?? document.lineAt(document.lineCount - 1).range.end;
  }

  private get documents(): vscode.TextDocument[] {
    return this.notebook?.getCells().map((cell) => cell.document) ?? [this.document];
  }

  private get editor(): vscode.TextEditor | undefined {
    const own = vscode.window.visibleTextEditors.filter((e) => e.document === this.document);
    return own.find((editor) => editor === this.source) ?? own[0];
  }
}

export function editorRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

function replacements(edit: WorkspaceEdit) {
  return (edit.documentChanges ?? [])
    .filter(TextDocumentEdit.is)
    .flatMap(({ textDocument, edits }) =>
      edits
        .filter(TextEdit.is)
        .map(({ range, newText }) => ({ ...textDocument, range, text: newText })),
    );
}
