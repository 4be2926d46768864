/** Lights up code by how much it has to do with the request. */

import * as vscode from "vscode";
import type { Highlight } from "./protocol";
import { editorRange } from "./target";

const GRADES = [
  { from: 0.4, colour: "codemend.highlightStrong" },
  { from: 0.12, colour: "codemend.highlightMedium" },
  { from: 0, colour: "codemend.highlightFaint" },
];

export class Highlights {
  private readonly grades = GRADES.map(({ from, colour }) => ({
    from,
    decoration: vscode.window.createTextEditorDecorationType({
      backgroundColor: new vscode.ThemeColor(colour),
      borderRadius: "3px",
      overviewRulerColor: new vscode.ThemeColor(colour),
    }),
  }));

  show(highlights: Highlight[]): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const own = highlights.filter(({ uri }) => uri === editor.document.uri.toString());
      let below = Number.POSITIVE_INFINITY;
      for (const { from, decoration } of this.grades) {
        const graded = own.filter(({ score }) => from <= score && score < below);
        const ranges = graded.map(({ range }) => editorRange(range));
        editor.setDecorations(decoration, ranges);
        below = from;
      }
    }
  }

  dispose(): void {
    for (const { decoration } of this.grades) decoration.dispose();
  }
}
