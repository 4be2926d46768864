/** The list of suggestions, under the path of open layers. */

import type { View } from "../src/view";
import { Choice } from "./choice";
import { send } from "./host";

const VERDICTS = { changed: "", unchanged: "no visible change", raises: "fails" };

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
        aria-label={`Edits for ${view.request}`}
        style={{ "--rows": view.visibleRows }}
      >
        {!rows.length && <Notice text={view.notice} />}
        {rows.map((row, index) => (
          <Choice key={index} index={index} active={active}>
            <span class="title" title={row.title}>
              {row.title}
            </span>
            <code title={row.code}>{row.code}</code>
            {row.check && <span class={`verdict ${row.check}`}>{VERDICTS[row.check]}</span>}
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
      <button
        type="button"
        class="link more"
        tabIndex={-1}
        disabled={!view.hasMore}
        onClick={() => send({ type: "move", by: rows.length - active })}
      >
        More…
      </button>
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
