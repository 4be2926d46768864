/** The panel's page. It draws the view that the extension sends, and keeps only the typed text. */

import { render } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Image } from "../src/protocol";
import type { Mode, Update, View } from "../src/view";
import { Diff, Documentation } from "./details";
import { Gallery } from "./gallery";
import { send } from "./host";
import { actionFor, Hints } from "./keys";
import { Pictures } from "./pictures";
import { Notice, Rows } from "./rows";
import "./page.css";
import "./lists.css";
import "./details.css";

const PROMPTS = {
  ask: "Say what should change, such as “thicker lines”",
  gallery: "Describe a plot, such as “scatter plot”",
};

const current: Partial<View> = {};
const thumbnails = new Map<string, Image>();

function Page({ view }: { view: View }) {
  const box = useRef<HTMLInputElement>(null);
  const { mode } = view;
  useLayoutEffect(() => {
    if (box.current) box.current.value = view.request;
    takeKeyboard();
  }, [view.opening]);

  const tab = (target: Mode, label: string) => (
    <button
      type="button"
      class="tab"
      aria-pressed={mode === target}
      onClick={() => send({ type: "open", mode: target, text: box.current?.value ?? "" })}
    >
      {label}
    </button>
  );
  return (
    <main class={mode}>
      <header>
        {tab("ask", "Change")}
        {tab("gallery", "Gallery")}
        {tab("plot", "Plot")}
        <span class="file">{view.file}</span>
      </header>
      {mode !== "plot" && (
        <input
          ref={box}
          role="combobox"
          aria-label="Request"
          aria-expanded
          aria-controls="list"
          aria-activedescendant={`option-${view.active}`}
          placeholder={PROMPTS[mode]}
          spellcheck={false}
          onInput={(event) => send({ type: "type", text: event.currentTarget.value })}
        />
      )}
      {(mode !== "ask" || view.rows.length > 0) && <Notice text={view.notice} />}
      {mode === "ask" && <Rows view={view} />}
      {mode === "gallery" ? (
        <Gallery view={view} thumbnails={thumbnails} />
      ) : (
        <div id="details">
          {view.diff && <Diff diff={view.diff} />}
          <Pictures view={view} />
          {view.documentation && <Documentation {...view.documentation} />}
        </div>
      )}
      {mode !== "plot" && <Hints view={view} />}
    </main>
  );
}

function takeKeyboard(): void {
  if (document.hasFocus()) document.querySelector<HTMLElement>("input, .allow")?.focus();
}

addEventListener("message", ({ data }: MessageEvent<Update>) => {
  if ("view" in data) Object.assign(current, data.view);
  else thumbnails.set(data.id, data.thumbnail);
  if (current.mode) render(<Page view={{ ...(current as View) }} />, document.body);
});
addEventListener("focus", takeKeyboard);
// A click on a row or a tab leaves the keyboard in the request box.
addEventListener("mousedown", (event) => {
  if ((event.target as Element).closest("button")) event.preventDefault();
});
document.addEventListener("keydown", (event) => {
  // VS Code would select all again a moment later, over what has been typed since.
  if (event.ctrlKey && event.key === "a") event.stopPropagation();
  const action = current.mode && actionFor(event, current as View);
  if (!action) return;
  event.preventDefault();
  event.stopPropagation(); // or VS Code would also run its own command for the key
  if (action.type === "scroll") {
    const details = document.getElementById("details");
    details?.scrollBy(0, action.pages * details.clientHeight * 0.8);
  } else send(action);
});
send("ready");
