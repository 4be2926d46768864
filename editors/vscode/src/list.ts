import type { Highlights } from "./highlights";
import type { Panel } from "./panel";
import type { Plot } from "./plot";
import type { Server } from "./server";
import type { Target } from "./target";
import type { ListAction } from "./view";

/** What the request box fills: suggestions, the gallery, or the figure's parts. */
export interface List {
  /** What is typed in the box. */
  readonly text: string;
  act(action: ListAction): void;
  /** Waits until the rows answer all that the user has done so far. */
  settled(): Promise<void>;
  /** The code has changed, or what may be done with it. */
  refresh(): void;
  /** Applies the active row, which the user may not have `seen` yet. False if nothing changed. */
  accept(seen: boolean): Promise<boolean>;
  close(): void;
}

export interface Surroundings {
  server: Server;
  panel: Panel;
  highlights: Highlights;
  plot: Plot;
  target: Target;
  /** Opens the suggestions for one of the figure's parts. */
  point(part: number): void;
}

export const NOT_APPLIED = "The edit was not applied: the code has changed, or is read-only.";

export const within = (index: number, rows: unknown[]) =>
  Math.max(0, Math.min(index, rows.length - 1));
