/** The server's own requests, as docs/protocol.md describes them. */

import type { Position, Range, WorkspaceEdit } from "vscode-languageclient";

export interface Suggestion {
  element: string;
  kind: "function" | "parameter" | "value" | "recipe";
  title: string;
  code: string;
  score: number;
  unread: string[];
  data?: { table: string; columns: string[] };
  edit: WorkspaceEdit;
  hasLayer: boolean;
  check?: "changed" | "unchanged" | "raises" | "worse" | "unmet" | "verified";
  note?: string;
}

export interface Highlight {
  uri: string;
  range: Range;
  score: number;
}

export interface QueryResult {
  suggestions: Suggestion[];
  highlights: Highlight[];
  scope: string[];
  message: string | null;
}

export interface Documentation {
  element: string;
  summary: string;
  documentation: string;
  default: string | null;
}

export interface Image {
  mimeType: string;
  data: string;
}

export interface Problem {
  message: string;
  line?: number;
  uri?: string;
  held?: boolean;
  raisedBefore?: boolean;
}

export interface PreviewResult {
  images: Image[];
  before?: Image[];
  error?: Problem;
  heldBack?: Problem[];
  fromRealRun?: boolean;
}

/** In fractions of a picture, from its top left corner. */
export interface Point {
  x: number;
  y: number;
}

export interface Part {
  name: string;
  code: string;
  image: number;
  outline: number[][];
  solid: boolean;
  level: number;
  movable: boolean;
  parent?: number;
  uri?: string;
  range?: Range;
  target: string;
}

export interface Fault {
  message: string;
  image: number;
  boxes: (Point & { width: number; height: number })[];
  repairs: { title: string; edit: WorkspaceEdit }[];
}

export interface Example {
  id: string;
  title: string;
  code: string;
  needs: string[];
}

export interface Place {
  textDocument: { uri: string };
  position: Position;
}

interface QueryParams extends Place {
  query: string;
  scope: string[];
  keepScope: boolean;
  limit: number;
  check: boolean;
  pointed?: string;
  moveBy?: Point;
}

export interface PreviewParams extends Place {
  edit?: WorkspaceEdit;
  compare: boolean;
  dpi: number;
  ahead?: WorkspaceEdit[];
  forReal?: boolean;
}

/** Each method's parameters and result. */
export interface Requests {
  query: [QueryParams, QueryResult];
  documentation: [{ element: string }, Documentation];
  diff: [Place & { edit: WorkspaceEdit; context: number }, { diff: string }];
  preview: [PreviewParams, PreviewResult];
  parts: [Place, { parts: Part[] }];
  look: [Place, { faults: Fault[] }];
  gallery: [{ query: string }, { examples: Example[]; message?: string | null }];
  "gallery/thumbnail": [{ id: string }, Image];
  "gallery/insert": [Place & { id: string }, { edit: WorkspaceEdit }];
  status: [object, { version: string; interpreter: string; problems: string[] }];
}
