/** What stands between the code and a true, legible picture, each with its way on. */

import type { Problem } from "../src/protocol";
import { type Action, offersRealRun, type View } from "../src/view";
import { send } from "./host";
import { shownFaults } from "./picture";

export const MOST_FAULTS = 9; // each has a digit

function Key({ action, children }: { action: Action; children: string }) {
  // The second click of a double click would run the code twice.
  return (
    <button type="button" class="link" onClick={(event) => event.detail < 2 && send(action)}>
      {children}
    </button>
  );
}

function placed({ message, line, uri }: Problem, { cells }: View): string {
  const cell = cells.indexOf(uri ?? "") + 1;
  if (!line) return message;
  return cell ? `Cell ${cell}, line ${line}: ${message}` : `Line ${line}: ${message}`;
}

export function Troubles({ view }: { view: View }) {
  const { plot, realRun } = view;
  if (!plot || view.permission !== "allowed") return null;
  if (realRun === "asking") return <Question file={view.file} />;
  const { error, before } = plot;
  const held = plot.heldBack?.filter((one) => !error || placed(one, view) !== placed(error, view));
  const isInnocent = before && error?.raisedBefore && !error.held;
  if (!(error || offersRealRun(plot))) return null;
  return (
    <section class="troubles">
      {error && (
        <p class="failure" role="alert">
          {placed(error, view)}
          {isInnocent && "\nIt fails like this without the suggestion too."}
        </p>
      )}
      {held?.map((one, index) => (
        <p key={index} class="held">
          {placed(one, view)}
        </p>
      ))}
      {realRun === "running" ? (
        <p class="way">
          Running for real… <Key action={{ type: "stopRealRun" }}>Stop (Alt+S)</Key>
        </p>
      ) : (
        offersRealRun(plot) && (
          <p class="way">
            {plot.fromRealRun && "The data is from the last real run. "}
            <Key action={{ type: "runForReal" }}>Run for Real (Alt+R)</Key>
          </p>
        )
      )}
    </section>
  );
}

function Question({ file }: { file: string }) {
  return (
    <section class="question" role="alert">
      <p>
        <strong>Run {file} for real?</strong> Each time you press Alt+R, it will write its files,
        send its requests and start its programs, as if you ran it yourself with the chosen
        suggestion. That cannot be undone.
      </p>
      <button type="button" class="primary" onClick={() => send({ type: "allowForReal" })}>
        Allow and Run (Alt+Y)
      </button>{" "}
      <Key action={{ type: "withdrawQuestion" }}>Not Now (Esc)</Key>
    </section>
  );
}

export function Faults({ view }: { view: View }) {
  const faults = shownFaults(view).slice(0, MOST_FAULTS);
  if (!faults.length) return null;
  return (
    <ol class="faults">
      {faults.map(({ message, repairs: [repair] }, fault) => (
        <li key={fault}>
          {message}{" "}
          {repair && (
            <Key action={{ type: "repair", fault }}>{`${repair.title} (Alt+${fault + 1})`}</Key>
          )}
        </li>
      ))}
    </ol>
  );
}
