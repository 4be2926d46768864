/** The ranked edits for a request, and the diff, plot and documentation of the active one. */

import { Latest } from "./latest";
import { type List, NOT_APPLIED, type Surroundings, within } from "./list";
import type { QueryResult, Suggestion } from "./protocol";
import { checksSuggestions, visibleRows } from "./settings";
import type { ListAction } from "./view";

const TYPING_PAUSE_MS = 700;

type RowName = Pick<Suggestion, "element"> & Partial<Pick<Suggestion, "code">>;

export class Suggestions implements List {
  private text = "";
  private scope: string[] = [];
  private keepScope = false;
  private limit = visibleRows();
  private rows: Suggestion[] = [];
  private hasMore = false;
  private active = 0;
  /** Of the code that `rows` were made for. */
  private revision = "";

  private readonly queries = new Latest((message) =>
    this.list({ suggestions: [], highlights: [], scope: [], message }),
  );
  private readonly checks = new Latest((notice) => this.env.panel.show({ notice }));
  private readonly diffs = new Latest((notice) => this.env.panel.show({ notice }));
  private readonly lookUps = new Latest(() => this.env.panel.show({ documentation: null }));

  constructor(private readonly env: Surroundings) {}

  act(action: ListAction): void {
    if (action.type === "type") {
      this.text = action.text;
      this.enter(this.scope, false);
    } else if (action.type === "select") this.select(action.index);
    else void this.queries.settled().then(() => this.navigate(action));
  }

  refresh(): void {
    this.query(this.row);
  }

  async accept(): Promise<boolean> {
    await this.queries.settled(); // Enter may come before the answer to the last keystroke
    if (!this.row) return false;
    if (await this.env.target.apply(this.row.edit, this.revision)) return true;
    this.refresh();
    await this.queries.settled();
    this.env.panel.show({ notice: NOT_APPLIED });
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

  private get mayCheck(): boolean {
    return checksSuggestions() && this.env.plot.isAllowed && this.env.panel.hasFocus;
  }

  private navigate(action: ListAction): void {
    const { row, scope } = this;
    const innermost = scope.at(-1);
    if (action.type === "deeper" && row?.hasLayer) this.enter([...scope, row.element], true);
    if (action.type === "back" && innermost) {
      this.enter(scope.slice(0, -1), true, { element: innermost });
    }
    if (action.type !== "move") return;
    const index = this.active + action.by;
    if (index < this.rows.length || !this.hasMore) this.select(index);
    else {
      this.limit += 2 * visibleRows();
      this.query(index);
    }
  }

  private enter(scope: string[], keepScope: boolean, wanted?: RowName): void {
    this.scope = scope;
    this.keepScope = keepScope;
    this.limit = visibleRows();
    this.query(wanted);
  }

  private query(wanted?: RowName | number): void {
    const { server, target, plot } = this.env;
    const { place, revision } = target;
    const { text: query, scope, keepScope } = this;
    // The one extra row tells whether there are more.
    const params = { ...place, query, scope, keepScope, limit: this.limit + 1, check: false };
    this.checks.cancel();
    this.queries.run(
      (token) => server.request("query", params, token),
      (result) => {
        this.revision = revision;
        this.list(result, wanted);
        if (!(this.row && this.mayCheck)) return;
        this.checks.run(
          async (token) => {
            await plot.drawn(); // the picture that the user is waiting for goes first
            if (token.isCancellationRequested || !this.mayCheck) return result;
            return server.request("query", { ...params, check: true }, token);
          },
          // A row that the user has moved to stays active, wherever it goes.
          (checked) => this.list(checked, this.active ? this.row : undefined),
          TYPING_PAUSE_MS,
        );
      },
    );
  }

  private list(result: QueryResult, wanted: RowName | number = 0): void {
    this.scope = result.scope;
    this.rows = result.suggestions.slice(0, this.limit);
    this.hasMore = result.suggestions.length > this.limit;
    this.env.highlights.show(result.highlights);
    this.env.panel.show({
      rows: this.rows.map(({ edit: _, ...row }) => row),
      request: this.text,
      hasMore: this.hasMore,
      scope: this.scope,
      notice: result.message,
    });
    this.select(typeof wanted === "number" ? wanted : this.indexOf(wanted));
  }

  private indexOf({ element, code }: RowName): number {
    return this.rows.findIndex((row) => row.element === element && row.code === (code ?? row.code));
  }

  private select(index: number): void {
    const { server, panel, plot, target } = this.env;
    this.active = within(index, this.rows);
    panel.show({ active: this.active });
    const { row } = this;
    // Code that the user is busy typing in the editor is not run, and not scrolled.
    if (panel.hasFocus) {
      plot.draw(row?.edit);
      if (row) target.reveal(row.edit);
    } else plot.outdate();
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
