/** What each key does, and the line that says so. */

import type { Action, View } from "../src/view";
import { galleryColumns } from "./gallery";

type KeyAction = Action | { type: "scroll"; pages: number };

export function actionFor(event: KeyboardEvent, view: View): KeyAction | undefined {
  const { key, code, altKey, ctrlKey, metaKey, shiftKey, target } = event;
  if (event.isComposing || metaKey) return undefined;
  if (key === "Escape") return { type: "close" };
  if (altKey) {
    const allows = code === "KeyP" && !ctrlKey && view.permission === "unasked";
    return allows && view.mode !== "gallery" ? { type: "allow" } : undefined;
  }
  if (!(target instanceof HTMLInputElement)) return undefined;
  const inGallery = view.mode === "gallery";
  if (ctrlKey) {
    const mode = inGallery ? "ask" : "gallery";
    return key === "g" ? { type: "open", mode, text: target.value } : undefined;
  }
  const step = inGallery ? galleryColumns() : 1;
  if (key === "Enter") return { type: "accept" };
  if (key === "ArrowDown") return { type: "move", by: step };
  if (key === "ArrowUp") return { type: "move", by: -step };
  const atEnd = !shiftKey && target.selectionStart === target.value.length;
  if (inGallery) {
    if (key === "ArrowRight" && atEnd) return { type: "move", by: 1 };
    return key === "ArrowLeft" && atEnd && view.active ? { type: "move", by: -1 } : undefined;
  }
  if (key === "PageDown") return { type: "scroll", pages: 1 };
  if (key === "PageUp") return { type: "scroll", pages: -1 };
  const tab = key === "Tab";
  if ((tab && !shiftKey) || (key === "ArrowRight" && atEnd)) return { type: "deeper" };
  const leaves = tab || (key === "Backspace" && !target.value && !event.repeat);
  return leaves && view.scope.length ? { type: "back" } : undefined;
}

export function Hints({ view }: { view: View }) {
  const row = view.rows[view.active];
  const hints: [string, string, unknown][] =
    view.mode === "gallery"
      ? [
          ["Arrows", "choose", true],
          ["Enter", "insert", true],
          ["Ctrl+G", "change the plot", true],
          ["Esc", "close", true],
        ]
      : [
          ["Enter", "accept", row],
          ["Tab", row?.element.includes("@") ? "values" : "options", row?.hasLayer],
          ["Shift+Tab", "back", view.scope.length],
          ["Ctrl+G", "gallery", !view.scope.length],
          ["Esc", "close", true],
        ];
  return (
    <footer>
      {hints
        .filter(([, , applies]) => applies)
        .map(([key, effect]) => (
          <span key={key}>
            <kbd>{key}</kbd> {effect}
          </span>
        ))}
    </footer>
  );
}
