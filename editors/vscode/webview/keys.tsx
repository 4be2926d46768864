/** What each key does, and the line that says so. */

import type { Action, View } from "../src/view";
import { galleryColumns } from "./gallery";
import { shownFaults } from "./picture";

/** The last three are the page's own. */
type KeyAction =
  Action | { type: "scroll"; pages: number } | { type: "enlarge" } | { type: "ignore" };

const NUDGE = 0.03; // of the picture
const NUDGES: Record<string, { x: number; y: number }> = {
  ArrowLeft: { x: -NUDGE, y: 0 },
  ArrowRight: { x: NUDGE, y: 0 },
  ArrowUp: { x: 0, y: -NUDGE },
  ArrowDown: { x: 0, y: NUDGE },
};

export function actionFor(event: KeyboardEvent, view: View, isLarge: boolean) {
  const { key, altKey, ctrlKey, metaKey, target } = event;
  if (event.isComposing || metaKey || (altKey && ctrlKey)) return undefined;
  if (key === "Escape") return wayOut(view, isLarge);
  if (altKey) return view.mode === "gallery" ? undefined : withAlt(event, view);
  const box = target instanceof HTMLInputElement ? target : undefined;
  return ctrlKey ? withControl(key, view, box?.value ?? "") : box && inBox(event, view, box);
}

function wayOut({ realRun, mode }: View, isLarge: boolean): KeyAction {
  if (realRun === "asking") return { type: "withdrawQuestion" };
  if (isLarge) return { type: "enlarge" };
  return mode === "parts" ? { type: "open", mode: "ask", text: "" } : { type: "close" };
}

/** By the key's place, since on macOS Alt changes its letter. */
function withAlt({ code, repeat }: KeyboardEvent, view: View): KeyAction | undefined {
  const by = NUDGES[code];
  if (by) return view.pointed?.movable ? { type: "nudge", by } : undefined;
  const fault = Number(code.replace("Digit", "")) - 1;
  const actions: Record<string, KeyAction | false> = {
    KeyP: view.permission === "unasked" && { type: "allow" },
    KeyT: { type: "open", mode: view.mode === "parts" ? "ask" : "parts", text: "" },
    KeyR: { type: "runForReal" },
    KeyY: view.realRun === "asking" && { type: "allowForReal" },
    KeyS: view.realRun === "running" && { type: "stopRealRun" },
  };
  const action = shownFaults(view)[fault] ? ({ type: "repair", fault } as const) : actions[code];
  if (!action) return undefined;
  return repeat ? { type: "ignore" } : action;
}

function withControl(key: string, { mode }: View, text: string): KeyAction | undefined {
  if (key === "g") return { type: "open", mode: mode === "gallery" ? "ask" : "gallery", text };
  return key === "o" && mode !== "gallery" ? { type: "enlarge" } : undefined;
}

/** The view may be behind the keys, so the extension decides what one can do. */
function inBox(event: KeyboardEvent, view: View, box: HTMLInputElement): KeyAction | undefined {
  const { key, shiftKey } = event;
  const inGallery = view.mode === "gallery";
  const step = inGallery ? galleryColumns() : 1;
  if (key === "Enter") {
    return { type: "accept", seen: view.request === box.value && view.rows.length > 0 };
  }
  if (key === "ArrowDown") return { type: "move", by: step };
  if (key === "ArrowUp") return { type: "move", by: -step };
  const atEnd = !shiftKey && box.selectionStart === box.value.length;
  if (inGallery) {
    if (key === "ArrowRight" && atEnd) return { type: "move", by: 1 };
    return key === "ArrowLeft" && atEnd && view.active ? { type: "move", by: -1 } : undefined;
  }
  if (key === "PageDown") return { type: "scroll", pages: 1 };
  if (key === "PageUp") return { type: "scroll", pages: -1 };
  const tab = key === "Tab";
  if ((tab && !shiftKey) || (key === "ArrowRight" && atEnd)) return { type: "deeper" };
  return tab || (key === "Backspace" && !box.value && !event.repeat) ? { type: "back" } : undefined;
}

function hintsFor(view: View): [key: string, effect: string, applies: unknown][] {
  const { mode, scope, pointed } = view;
  const row = view.rows[view.active];
  if (mode === "gallery") {
    return [
      ["Arrows", "choose", true],
      ["Enter", "insert", true],
      ["Ctrl+G", "change the plot", true],
      ["Esc", "close", true],
    ];
  }
  if (mode === "parts") {
    return [
      ["Enter", "take as the target", row],
      ["Tab", "its members", row?.hasLayer],
      ["Shift+Tab", "back", scope.length],
      ["Esc", "cancel", true],
    ];
  }
  const isTop = !(scope.length || pointed);
  return [
    ["Enter", "accept", row],
    ["Tab", row?.element?.includes("@") ? "values" : "options", row?.hasLayer],
    ["Alt+Arrows", "move", pointed?.movable],
    ["Shift+Tab", "back", !isTop],
    ["Alt+T", "point", isTop && view.permission === "allowed"],
    ["Ctrl+G", "gallery", isTop],
    ["Esc", "close", true],
  ];
}

export function Hints({ view }: { view: View }) {
  return (
    <footer>
      {hintsFor(view)
        .filter(([, , applies]) => applies)
        .map(([key, effect]) => (
          <span key={key}>
            <kbd>{key}</kbd> {effect}
          </span>
        ))}
    </footer>
  );
}
