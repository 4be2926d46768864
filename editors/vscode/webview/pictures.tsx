/** The plot, before and after an edit, or the question that comes before it. */

import type { Image, PreviewResult } from "../src/protocol";
import type { View } from "../src/view";
import { send } from "./host";

export const source = (image: Image) => `data:${image.mimeType};base64,${image.data}`;

export function Pictures({ view }: { view: View }) {
  const { permission, plot, plotState, file } = view;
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
  const outdated = view.mode === "plot" && plotState === "outdated";
  return (
    <section class={`pictures ${plotState}`} aria-busy={plotState === "drawing"}>
      {plot ? (
        <Result {...plot} before={view.mode === "ask" ? plot.before : undefined} />
      ) : (
        plotState === "drawing" && <p class="aside">Drawing…</p>
      )}
      {outdated && <p class="aside">The code has changed. Save it, or click Plot, to redraw.</p>}
    </section>
  );
}

function Result({ images, before, error }: PreviewResult) {
  // Of several figures, only those that the edit changes are of interest.
  const added = without(images, before ?? []);
  const removed = without(before ?? [], images);
  const same = !added.length && !removed.length;
  return (
    <>
      {error && (
        <p class="failure" role="alert">
          {error.line ? `Line ${error.line}: ${error.message}` : error.message}
        </p>
      )}
      {!images.length && !error && <p class="aside">This code draws no figure yet.</p>}
      <div class="figures">
        <Figures name="before" caption="Before" images={removed} />
        <Figures
          name="after"
          caption={before && (same ? "After: no visible change" : "After")}
          images={same ? images : added}
        />
      </div>
    </>
  );
}

function Figures({ name, caption, images }: { name: string; caption?: string; images: Image[] }) {
  if (!images.length) return null;
  return (
    <figure class={name}>
      {caption && <figcaption>{caption}</figcaption>}
      {images.map((image, index) => (
        <img key={index} src={source(image)} alt={`Figure ${index + 1}`} />
      ))}
    </figure>
  );
}

function without(images: Image[], others: Image[]): Image[] {
  return images.filter((image) => !others.some((other) => other.data === image.data));
}
