/** What passes between the extension and the panel's page. */

import type {
  Documentation,
  Example,
  Fault,
  Image,
  Part,
  Point,
  PreviewResult,
  Suggestion,
} from "./protocol";

export type Mode = "ask" | "gallery" | "parts" | "plot";

export type Row = Pick<Suggestion, "title" | "code" | "hasLayer"> &
  Partial<Omit<Suggestion, "edit">> & { isGuess?: boolean };

export interface View {
  mode: Mode;
  /**
   * Goes up whenever the request box should take the keyboard, holding `request`. If it keeps its
   * text, the user may have typed more of that already.
   */
  opening: { count: number; keepsText: boolean };
  /** The text that the list answers. */
  request: string;
  file: string;
  /** A notebook's cells, by URI. */
  cells: string[];
  /** The number of the cell that is asked about, from 1; 0 in a script. */
  cell: number;
  permission: "allowed" | "unasked" | "untrusted";
  /** Why the list is empty, or what went wrong. */
  notice: string | null;
  active: number;
  rows: Row[];
  visibleRows: number;
  hasMore: boolean;
  scope: string[];
  diff: string | null;
  documentation: Documentation | null;
  plot: PreviewResult | null;
  plotState: "current" | "drawing" | "outdated";
  realRun: "none" | "asking" | "running";
  /** These two are of the unedited code's pictures. */
  parts: Part[];
  faults: Fault[];
  /** The part that is the target, or the active one while they are listed. */
  pointed: Part | null;
  examples: Example[];
}

/** A thumbnail that is a string says why there is no picture. */
export type Update =
  | { view: Partial<View> }
  | { thumbnail: Image | string; id: string }
  | { keyboard: "expect" | "take" };

/** What a list does with the user's keys and clicks. */
export type ListAction =
  | { type: "type"; text: string }
  | { type: "move"; by: number }
  | { type: "select"; index: number }
  | { type: "nudge"; by: Point }
  | { type: "deeper" | "back" | "unpoint" }
  | { type: "thumbnail"; id: string };

export type Action =
  | ListAction
  | { type: "focus" | "close" | "allow" | "trust" }
  | { type: "runForReal" | "allowForReal" | "withdrawQuestion" | "stopRealRun" }
  | { type: "accept"; seen: boolean }
  | { type: "open"; mode: Mode; text: string }
  | { type: "hover"; part: number | null }
  | { type: "point"; part: number }
  | { type: "drag"; part: number; by: Point }
  | { type: "repair"; fault: number };

/** From the page: it has loaded, it has the keyboard or waits in vain, or the user has acted. */
export type Message = "ready" | "keyboard" | "noKeyboard" | Action;

/** A list before its first answer. */
export const BLANK = {
  notice: null,
  active: 0,
  rows: [],
  hasMore: false,
  scope: [],
  diff: null,
  documentation: null,
  pointed: null,
  examples: [],
} satisfies Partial<View>;

/** Where the script has effects that only a real run gives it, or shows data from one. */
export const offersRealRun = (plot: PreviewResult | null) =>
  Boolean(plot?.heldBack?.length || plot?.fromRealRun);
