import type { Highlights } from "./highlights";
import type { Panel } from "./panel";
import type { Plot } from "./plot";
import type { Server } from "./server";
import type { Target } from "./target";
import type { ListAction } from "./view";

/** What the request box fills: suggestions, or the gallery. */
export interface List {
  act(action: ListAction): void;
  /** The code has changed, or what may be done with it. */
  refresh(): void;
  /** Applies the active row. False if the buffer was left alone. */
  accept(): Promise<boolean>;
  close(): void;
}

export interface Surroundings {
  server: Server;
  panel: Panel;
  highlights: Highlights;
  plot: Plot;
  target: Target;
}

export const NOT_APPLIED = "The edit was not applied: the code has changed, or is read-only.";

export const within = (index: number, rows: unknown[]) =>
  Math.max(0, Math.min(index, rows.length - 1));
