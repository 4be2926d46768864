/** Lights up code: by how much it has to do with the request, and what made a thing pointed at. */

import * as vscode from "vscode";
import type { Highlight, Part } from "./protocol";
import { editorRange } from "./target";

const GRADES = [
  { from: 0.4, below: Number.POSITIVE_INFINITY, colour: "codemend.highlightStrong" },
  { from: 0.12, below: 0.4, colour: "codemend.highlightMedium" },
  { from: 0, below: 0.12, colour: "codemend.highlightFaint" },
];

const decorationIn = (colour: string) =>
  vscode.window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor(colour),
    borderRadius: "3px",
    overviewRulerColor: new vscode.ThemeColor(colour),
  });

export class Highlights {
  private readonly grades = GRADES.map((grade) => ({ ...grade, ink: decorationIn(grade.colour) }));
  private readonly partInk = decorationIn("codemend.highlightPart");
  // An editor forgets its decorations when its tab is hidden, or its cell scrolls away.
  private readonly watcher = vscode.window.onDidChangeVisibleTextEditors(() => this.paint());
  private highlights: Highlight[] = [];
  private part: Part | undefined;

  show(highlights: Highlight[]): void {
    this.highlights = highlights;
    this.paint();
  }

  showPart(part: Part | undefined): void {
    this.part = part;
    this.paint();
  }

  dispose(): void {
    vscode.Disposable.from(
      ...this.grades.map(({ ink }) => ink),
      this.partInk,
      this.watcher,
    ).dispose();
  }

  private paint(): void {
    const { part } = this;
    for (const editor of vscode.window.visibleTextEditors) {
      const here = editor.document.uri.toString();
      const own = part ? [] : this.highlights.filter(({ uri }) => uri === here);
      for (const { from, below, ink } of this.grades) {
        const graded = own.filter(({ score }) => from <= score && score < below);
        const ranges = graded.map(({ range }) => editorRange(range));
        editor.setDecorations(ink, ranges);
      }
      const made = part?.uri === here && part.range;
      editor.setDecorations(this.partInk, made ? [editorRange(made)] : []);
    }
  }
}
