/** The panel's page. It draws the view that the extension sends, and keeps only the typed text. */

import { render } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Mode, Update, View } from "../src/view";
import { Diff, Documentation } from "./details";
import { Gallery, type Thumbnails } from "./gallery";
import { send } from "./host";
import { actionFor, Hints } from "./keys";
import { Pictures, type Side } from "./pictures";
import { Notice, Rows } from "./rows";
import { Faults, Troubles } from "./troubles";
import "./page.css";
import "./lists.css";
import "./details.css";
import "./pictures.css";

const PROMPTS = {
  ask: "Say what should change, such as “thicker lines”",
  gallery: "Describe a plot, such as “scatter plot”",
  parts: "Step through the figure's parts, or name one",
};

const current: Partial<View> = {};
const thumbnails: Thumbnails = new Map();
let large: Side | undefined;

function Page({ view }: { view: View }) {
  const box = useRef<HTMLInputElement>(null);
  const { mode } = view;
  const chip = mode === "ask" ? view.pointed : null;
  useLayoutEffect(() => {
    const { current: input } = box;
    if (input && !view.opening.keepsText) {
      // What was typed at the last moment has reached the new list.
      if (input.value) send({ type: "type", text: view.request });
      input.value = view.request;
    }
    takeKeyboard();
  }, [view.opening.count]);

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
  const hasRows = mode === "ask" || mode === "parts";
  return (
    <main class={large && mode !== "gallery" ? `${mode} large` : mode}>
      <header>
        {tab("ask", "Change")}
        {tab("gallery", "Gallery")}
        {tab("plot", "Plot")}
        <span class="file">{view.cell ? `${view.file}, cell ${view.cell}` : view.file}</span>
      </header>
      {mode !== "plot" && (
        <div class="box">
          {chip && (
            <button
              type="button"
              class="chip"
              tabIndex={-1}
              aria-label={`Remove the target, ${chip.name}`}
              onClick={() => send({ type: "unpoint" })}
            >
              <span>{chip.name}</span>×
            </button>
          )}
          <input
            key="box"
            ref={box}
            role="combobox"
            aria-label="Request"
            aria-expanded
            aria-controls="list"
            aria-activedescendant={`option-${view.active}`}
            placeholder={chip ? "Say how it should change" : PROMPTS[mode]}
            spellcheck={false}
            onInput={(event) => send({ type: "type", text: event.currentTarget.value })}
          />
        </div>
      )}
      {hasRows ? <Rows view={view} /> : <Notice text={view.notice} />}
      {mode === "gallery" ? (
        <Gallery view={view} thumbnails={thumbnails} />
      ) : (
        <>
          <Troubles view={view} />
          <Pictures view={view} large={large} enlarge={enlarge} />
          <div id="details">
            <Faults view={view} />
            {view.diff && <Diff diff={view.diff} cell={view.cell} />}
            {view.documentation && <Documentation {...view.documentation} />}
          </div>
        </>
      )}
      {mode !== "plot" && <Hints view={view} />}
    </main>
  );
}

function draw(): void {
  if (current.mode) render(<Page view={{ ...(current as View) }} />, document.body);
}

function enlarge(side: Side): void {
  large = large ? undefined : side;
  draw();
}

function takeKeyboard(): void {
  if (document.hasFocus()) document.querySelector<HTMLElement>("input, .allow")?.focus();
}

const KEYBOARD_DUE_MS = 400;
let keyboardOverdue: ReturnType<typeof setTimeout> | undefined;

function expectKeyboard(): void {
  clearTimeout(keyboardOverdue);
  if (!document.hasFocus()) keyboardOverdue = setTimeout(() => send("noKeyboard"), KEYBOARD_DUE_MS);
}

addEventListener("message", ({ data }: MessageEvent<Update>) => {
  if ("keyboard" in data) return data.keyboard === "take" ? window.focus() : expectKeyboard();
  if ("view" in data) Object.assign(current, data.view);
  else thumbnails.set(data.id, data.thumbnail);
  if ("view" in data && data.view.mode === "plot") large = undefined;
  draw();
});
addEventListener("focus", () => {
  clearTimeout(keyboardOverdue);
  takeKeyboard();
  send("keyboard");
});
// A click on a row, a tab or a picture puts the keyboard in the request box, wherever it was.
addEventListener("mousedown", (event) => {
  if (!(event.target as Element).closest("button, .picture")) return;
  event.preventDefault();
  window.focus();
  takeKeyboard();
});
document.addEventListener("keydown", (event) => {
  // VS Code would select all again a moment later, over what has been typed since.
  if (event.ctrlKey && event.key === "a") event.stopPropagation();
  const action = current.mode && actionFor(event, current as View, Boolean(large));
  if (!action) return;
  event.preventDefault();
  event.stopPropagation(); // or VS Code would also run its own command for the key
  if (action.type === "scroll") {
    const details = document.getElementById("details");
    details?.scrollBy(0, action.pages * details.clientHeight * 0.8);
  } else if (action.type === "enlarge") enlarge("after");
  else if (action.type !== "ignore") send(action);
});
send("ready");
