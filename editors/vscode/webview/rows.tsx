/** The list of suggestions, under the path of open layers. */

import type { Row, View } from "../src/view";
import { Choice } from "./choice";
import { send } from "./host";

const VERDICTS = {
  changed: "",
  unchanged: "no visible change",
  raises: "fails",
  worse: "harder to read",
  unmet: "not met",
  verified: "verified",
};

export function Rows({ view }: { view: View }) {
  const { rows, active, scope } = view;
  return (
    <>
      {scope.length > 0 && (
        <nav>
          <button type="button" class="link" onClick={() => send({ type: "back" })}>
            ‹ Back
          </button>
          <code>{scope.at(-1)?.replaceAll("@", " › ")}</code>
        </nav>
      )}
      <div
        id="list"
        class="rows"
        role="listbox"
        aria-label={`${view.mode === "parts" ? "Parts" : "Edits"} for ${view.request}`}
        style={{ "--rows": view.visibleRows }}
      >
        {!rows.length && <Notice text={view.notice} />}
        {rows.map((row, index) => (
          <Choice key={index} index={index} active={active}>
            <span class={row.isGuess ? "title guess" : "title"} title={row.title}>
              {row.title}
            </span>
            <code title={row.code}>{row.code}</code>
            <span class={`verdict ${row.check ?? ""}`}>{verdictOf(row)}</span>
            <span
              class="deeper"
              aria-hidden
              onClick={() => row.hasLayer && enter(index)}
              onDblClick={(event) => event.stopPropagation()}
            >
              {row.hasLayer && "›"}
            </span>
          </Choice>
        ))}
      </div>
      <div class="remarks">
        <p role="status">{rows[active] && <Remarks {...rows[active]} notice={view.notice} />}</p>
        <button
          type="button"
          class="link more"
          tabIndex={-1}
          disabled={!view.hasMore}
          onClick={() => send({ type: "move", by: rows.length - active })}
        >
          More…
        </button>
      </div>
    </>
  );
}

function verdictOf({ check, unread, isGuess }: Row): string {
  return (check && VERDICTS[check]) || (unread?.length ? "in part" : isGuess ? "guess" : "");
}

/** What the user should know before applying the active row. */
function Remarks({ notice, unread, isGuess, note, check, data }: Row & Pick<View, "notice">) {
  const quoted = unread?.map((words) => `“${words}”`).join(", ");
  return (
    <>
      {notice && <span class="warning">{notice} </span>}
      {quoted && <span class="warning unread">Does not do {quoted}. </span>}
      {isGuess && <span class="warning">This is a guess. </span>}
      {note && <span class={check === "verified" ? "note" : "warning note"}>{note} </span>}
      {data && (
        <span class="data">
          From <code>{data.table}</code>: {data.columns.join(", ")}
        </span>
      )}
    </>
  );
}

export function Notice({ text }: { text: string | null }) {
  return text ? (
    <p class="notice" role="status">
      {text}
    </p>
  ) : null;
}

function enter(index: number): void {
  send({ type: "select", index });
  send({ type: "deeper" });
}
