/** The grid of examples, and the code of the active one. */

import { useEffect } from "preact/hooks";
import type { Image } from "../src/protocol";
import type { View } from "../src/view";
import { Choice } from "./choice";
import { send } from "./host";
import { source } from "./picture";

export type Thumbnails = Map<string, Image | string>;

export function Gallery({ view, thumbnails }: { view: View; thumbnails: Thumbnails }) {
  const { examples, active } = view;
  // Thumbnails take time to draw, so only those in sight are asked for.
  useEffect(() => {
    const sight = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) {
        const id = target.getAttribute("data-example");
        if (!(isIntersecting && id)) continue;
        sight.unobserve(target);
        if (typeof thumbnails.get(id) !== "object") send({ type: "thumbnail", id });
      }
    });
    for (const frame of document.querySelectorAll("[data-example]")) sight.observe(frame);
    return () => sight.disconnect();
  }, [examples]);

  return (
    <>
      <div id="list" class="tiles" role="listbox" aria-label={`Examples for ${view.request}`}>
        {examples.map(({ id, title, needs }, index) => {
          const thumbnail = needs.length ? `Needs ${needs.join(" and ")}` : thumbnails.get(id);
          return (
            <Choice key={id} index={index} active={active}>
              {view.permission !== "untrusted" && (
                <span class="thumbnail" data-example={needs.length ? undefined : id}>
                  {typeof thumbnail === "object" ? (
                    <img src={source(thumbnail)} alt="" />
                  ) : (
                    thumbnail
                  )}
                </span>
              )}
              <span class="title">{title}</span>
            </Choice>
          );
        })}
      </div>
      {examples[active] && <pre class="example">{examples[active].code.trim()}</pre>}
    </>
  );
}

export function galleryColumns(): number {
  const grid = document.getElementById("list");
  return grid ? getComputedStyle(grid).gridTemplateColumns.split(" ").length : 1;
}
