/** What passes between the extension and the panel's page. */

import type { Documentation, Example, Image, PreviewResult, Suggestion } from "./protocol";

export type Mode = "ask" | "gallery" | "plot";

export type Row = Omit<Suggestion, "edit">;

export interface View {
  mode: Mode;
  /** Goes up whenever the request box should take the keyboard, holding `request`. */
  opening: number;
  /** The text that the list answers. */
  request: string;
  file: string;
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
  examples: Example[];
}

export type Update = { view: Partial<View> } | { thumbnail: Image; id: string };

/** What a list does with the user's keys and clicks. */
export type ListAction =
  | { type: "type"; text: string }
  | { type: "move"; by: number }
  | { type: "select"; index: number }
  | { type: "accept" }
  | { type: "deeper" }
  | { type: "back" }
  | { type: "thumbnail"; id: string };

export type Action =
  ListAction | { type: "close" | "allow" | "trust" } | { type: "open"; mode: Mode; text: string };

/** A list before its first answer. */
export const BLANK = {
  notice: null,
  active: 0,
  rows: [],
  hasMore: false,
  scope: [],
  diff: null,
  documentation: null,
  examples: [],
} satisfies Partial<View>;
