/** The plot, before and after an edit, or the question that comes before it. */

import type { Image, PreviewResult } from "../src/protocol";
import type { View } from "../src/view";
import { send } from "./host";
import { Picture } from "./picture";

export type Side = "before" | "after";

interface Props {
  view: View;
  /** The side that fills the panel, if one does. */
  large: Side | undefined;
  enlarge(side: Side): void;
}

export function Pictures(props: Props) {
  const { permission, plot, plotState, file, mode } = props.view;
  if (permission === "untrusted") {
    return (
      <section class="question">
        <p>There are no pictures in Restricted Mode, because drawing them runs code.</p>
        <button type="button" class="primary" onClick={() => send({ type: "trust" })}>
          Manage Workspace Trust
        </button>
      </section>
    );
  }
  if (permission === "unasked") {
    return (
      <section class="question">
        <p>
          <strong>Run {file} to see the plot?</strong>
          <br />
          Previews run its code on this computer. A yes is remembered for this file.
        </p>
        <button type="button" class="primary allow" onClick={() => send({ type: "allow" })}>
          Run and Preview (Alt+P)
        </button>
      </section>
    );
  }
  const outdated = mode === "plot" && plotState === "outdated";
  return (
    <section class={`pictures ${plotState}`} aria-busy={plotState === "drawing"}>
      {plot ? (
        <Result {...props} plot={plot} />
      ) : (
        plotState === "drawing" && <p class="aside">Drawing…</p>
      )}
      {outdated && <p class="aside">The code has changed. Save it, or click Plot, to redraw.</p>}
    </section>
  );
}

function Result({ view, plot, large, enlarge }: Props & { plot: PreviewResult }) {
  const { images, error } = plot;
  const before = view.mode === "ask" ? plot.before : undefined;
  const unedited = (plot.before ?? images).map(({ data }) => data);
  // Of several figures, only those that the edit changes are of interest.
  const added = without(images, before ?? []);
  const removed = without(before ?? [], images);
  const same = !added.length && !removed.length;
  const after = same ? images : added;
  const shown =
    view.mode === "parts"
      ? after.filter((_, index) => index === (view.pointed?.image ?? index))
      : after;

  const figures = (side: Side, caption: string | undefined, own: Image[]) =>
    own.length > 0 && (
      <figure class={side}>
        {caption && <figcaption>{caption}</figcaption>}
        {own.map((image, index) => (
          <Picture
            key={index}
            view={view}
            image={image}
            index={unedited.indexOf(image.data)}
            enlarge={() => enlarge(side)}
          />
        ))}
      </figure>
    );
  const onlyBefore = large === "before" && removed.length > 0;
  return (
    <>
      {!images.length && !error && <p class="aside">This code draws no figure yet.</p>}
      <div class="figures">
        {(!large || onlyBefore) && figures("before", "Before", removed)}
        {!onlyBefore &&
          figures("after", before && (same ? "After: no visible change" : "After"), shown)}
      </div>
    </>
  );
}

function without(images: Image[], others: Image[]): Image[] {
  return images.filter((image) => !others.some((other) => other.data === image.data));
}
