/** The ranked edits for a request, and the diff, plot and documentation of the active one. */

import { Latest } from "./latest";
import { type List, NOT_APPLIED, type Surroundings, within } from "./list";
import type { Part, Point, QueryResult, Requests, Suggestion } from "./protocol";
import { checksSuggestions, visibleRows } from "./settings";
import type { ListAction } from "./view";

const TYPING_PAUSE_MS = 700;
const GUESS_BELOW = 0.3;
const NEIGHBOURS = [1, -1, 2];
const NOT_SEEN = "Nothing was applied yet. Press Enter again if this row is what you want.";

type RowName = Pick<Suggestion, "element"> & Partial<Pick<Suggestion, "code" | "title">>;

export class Suggestions implements List {
  text = "";
  private scope: string[] = [];
  private keepScope = false;
  private limit = visibleRows();
  private rows: Suggestion[] = [];
  private hasMore = false;
  private active = 0;
  /** Of the code that `rows` were made for. */
  private revision = "";
  /** The query that `rows` answer, until they have been checked. */
  private unchecked: Requests["query"][0] | undefined;
  private pointed: Part | undefined;
  private moveBy: Point | undefined;

  private readonly queries = new Latest((message) =>
    this.list({ suggestions: [], highlights: [], scope: [], message }),
  );
  private readonly checks = new Latest((notice) => this.env.panel.show({ notice }));
  private readonly diffs = new Latest((notice) => this.env.panel.show({ notice }));
  private readonly lookUps = new Latest(() => this.env.panel.show({ documentation: null }));

  constructor(private readonly env: Surroundings) {}

  act(action: ListAction): void {
    const { row, scope } = this;
    const innermost = scope.at(-1);
    switch (action.type) {
      case "type":
        this.text = action.text;
        this.moveBy = undefined;
        this.enter(scope, false);
        break;
      case "select":
        this.select(action.index);
        break;
      case "move":
        this.move(action.by);
        break;
      case "deeper":
        // The row stays active if its layer turns out to be empty.
        if (row?.hasLayer) this.enter([...scope, row.element], true, row);
        break;
      case "back":
        if (innermost) this.enter(scope.slice(0, -1), true, { element: innermost });
        else if (this.pointed) this.point(null);
        break;
      case "unpoint":
        this.point(null);
        break;
      case "nudge":
        this.nudge(action.by);
    }
  }

  /** Makes one of the figure's parts the target, or none. */
  point(index: number | null): void {
    const { panel, plot, target } = this.env;
    this.pointed = index === null ? undefined : plot.study.parts?.[index];
    this.moveBy = undefined;
    this.revision = plot.study.revision;
    panel.show({ pointed: this.pointed ?? null });
    target.reveal(this.pointed ?? {});
    this.enter([], false);
  }

  settled(): Promise<void> {
    return this.queries.settled();
  }

  refresh(): void {
    // A part is known by its place in the code.
    if (this.pointed && this.revision !== this.env.target.revision) this.point(null);
    else this.query(this.row);
  }

  async accept(seen: boolean): Promise<boolean> {
    const { row, env } = this;
    if (!row) return false;
    if (!seen && (this.isGuess(row) || row.unread.length)) {
      env.panel.show({ notice: NOT_SEEN });
      return false;
    }
    if (await env.target.apply(row.edit, this.revision)) return true;
    this.refresh();
    await this.settled();
    env.panel.show({ notice: NOT_APPLIED });
    return false;
  }

  close(): void {
    for (const line of [this.queries, this.checks, this.diffs, this.lookUps]) line.cancel();
    this.rows = [];
    this.env.highlights.show([]);
  }

  private get row(): Suggestion | undefined {
    return this.rows[this.active];
  }

  private get isRequest(): boolean {
    return this.text.trim() !== "";
  }

  /** Next steps and the contents of a layer are choices, and answer nothing. */
  private isGuess({ score }: Suggestion): boolean {
    return this.isRequest && !this.scope.length && score < GUESS_BELOW;
  }

  private move(by: number): void {
    const index = this.active + by;
    if (index < this.rows.length || !this.hasMore) this.select(index);
    else {
      this.limit += 2 * visibleRows();
      this.query(index);
    }
  }

  private nudge({ x, y }: Point): void {
    if (!this.pointed?.movable) return;
    this.moveBy = { x: x + (this.moveBy?.x ?? 0), y: y + (this.moveBy?.y ?? 0) };
    this.enter([], false);
  }

  private enter(scope: string[], keepScope: boolean, wanted?: RowName): void {
    this.scope = scope;
    this.keepScope = keepScope;
    this.limit = visibleRows();
    this.query(wanted);
  }

  private query(wanted?: RowName | number): void {
    const { server, target } = this.env;
    const { place, revision } = target;
    const { text: query, scope, keepScope, limit, moveBy } = this;
    const aim = { pointed: this.pointed?.target, moveBy };
    // The one extra row tells whether there are more.
    const params = { ...place, ...aim, query, scope, keepScope, limit: limit + 1, check: false };
    this.checks.cancel();
    this.unchecked = undefined;
    this.queries.run(
      (token) => server.request("query", params, token),
      (result) => {
        this.revision = revision;
        this.unchecked = this.isRequest && !moveBy ? params : undefined;
        this.list(result, wanted);
      },
    );
  }

  private check(): void {
    const { server, panel, plot } = this.env;
    const params = this.unchecked;
    if (!(params && checksSuggestions() && plot.isAllowed)) return;
    this.checks.run(
      async (token) => {
        await plot.settled(); // the picture that the user is waiting for goes first
        const isDue = panel.hasFocus && plot.isAllowed && !plot.isHeld;
        if (token.isCancellationRequested || !isDue) return undefined;
        return server.request("query", { ...params, check: true }, token);
      },
      (checked) => {
        if (!checked) return;
        this.unchecked = undefined;
        // A row that the user has moved to stays active, wherever it goes.
        if (!this.active) this.list(checked);
        else if (this.row && indexOf(checked.suggestions.slice(0, this.limit), this.row) >= 0) {
          this.list(checked, this.row);
        }
      },
      TYPING_PAUSE_MS,
    );
  }

  private list(result: QueryResult, wanted: RowName | number = 0): void {
    this.scope = result.scope;
    this.rows = result.suggestions.slice(0, this.limit);
    this.hasMore = result.suggestions.length > this.limit;
    this.env.highlights.show(result.highlights);
    this.env.panel.show({
      rows: this.rows.map((row) => ({ ...row, edit: undefined, isGuess: this.isGuess(row) })),
      request: this.text,
      hasMore: this.hasMore,
      scope: this.scope,
      notice: result.message,
    });
    this.select(typeof wanted === "number" ? wanted : indexOf(this.rows, wanted));
  }

  private select(index: number): void {
    const { server, panel, plot, target } = this.env;
    this.active = within(index, this.rows);
    panel.show({ active: this.active });
    const { row } = this;
    this.checks.cancel();
    // Code that the user is busy typing in the editor is not run, and not scrolled.
    if (panel.hasFocus) {
      const ahead = NEIGHBOURS.flatMap((step) => this.rows[this.active + step]?.edit ?? []);
      plot.draw({ edit: row?.edit, ahead, withFaults: !this.isRequest && !this.pointed });
      if (row) target.revealEdit(row.edit);
      this.check(); // which may find a row where there is none
    } else plot.outdateUnlessOf(row?.edit);
    if (!row) {
      this.diffs.cancel();
      this.lookUps.cancel();
      panel.show({ diff: null, documentation: null });
      return;
    }
    this.diffs.run(
      (token) => server.request("diff", { ...target.place, edit: row.edit, context: 0 }, token),
      ({ diff }) => panel.show({ diff }),
    );
    this.lookUps.run(
      (token) => server.request("documentation", { element: row.element }, token),
      (documentation) => panel.show({ documentation }),
    );
  }
}

function indexOf(rows: Suggestion[], { element, code, title }: RowName): number {
  return rows.findIndex(
    (row) =>
      row.element === element &&
      row.code === (code ?? row.code) &&
      row.title === (title ?? row.title),
  );
}
