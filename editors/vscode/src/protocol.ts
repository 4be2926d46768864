/** The server's own requests, as docs/protocol.md describes them. */

import type { Position, Range, WorkspaceEdit } from "vscode-languageclient";

export interface Suggestion {
  element: string;
  kind: "function" | "parameter" | "value" | "recipe";
  title: string;
  code: string;
  edit: WorkspaceEdit;
  hasLayer: boolean;
  check?: "changed" | "unchanged" | "raises";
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

export interface PreviewResult {
  images: Image[];
  before?: Image[];
  error?: { message: string; line?: number; uri?: string };
}

export interface Example {
  id: string;
  title: string;
  code: string;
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
}

/** Each method's parameters and result. */
export interface Requests {
  query: [QueryParams, QueryResult];
  documentation: [{ element: string }, Documentation];
  diff: [Place & { edit: WorkspaceEdit; context: number }, { diff: string }];
  preview: [Place & { edit?: WorkspaceEdit; compare: boolean; dpi: number }, PreviewResult];
  gallery: [{ query: string }, { examples: Example[] }];
  "gallery/thumbnail": [{ id: string }, Image];
  "gallery/insert": [Place & { id: string }, { edit: WorkspaceEdit }];
  status: [object, { version: string; interpreter: string; problems: string[] }];
}
