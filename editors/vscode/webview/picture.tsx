/** One picture. That of the unedited code carries its parts, which can be pointed at, and its faults. */

import { useState } from "preact/hooks";
import type { Fault, Image, Part, Point } from "../src/protocol";
import type { View } from "../src/view";
import { send } from "./host";

const LEAST_DRAG = 4; // pixels
const SIDE = 1000; // of the overlay, in its own units

export const source = (image: Image) => `data:${image.mimeType};base64,${image.data}`;

/** They would distract from a request. */
export const shownFaults = (view: View) =>
  view.mode === "parts" || view.pointed || view.request.trim() ? [] : view.faults;

interface Props {
  view: View;
  image: Image;
  /** Its place among the unedited code's pictures, or -1. */
  index: number;
  enlarge(): void;
}

export function Picture({ view, image, index, enlarge }: Props) {
  const parts = [...view.parts.entries()]
    .filter(([, part]) => part.image === index)
    .sort(([, a], [, b]) => a.level - b.level);
  const { pointed } = view;
  return (
    <div class="picture">
      <button type="button" class="paper" tabIndex={-1} onClick={enlarge}>
        <img src={source(image)} alt="The figure" />
      </button>
      <svg viewBox={`0 0 ${SIDE} ${SIDE}`} preserveAspectRatio="none" aria-hidden>
        {shownFaults(view).map(
          (fault, number) =>
            fault.image === index && <path key={number} class="fault" d={boxesPath(fault)} />,
        )}
        {parts.map(([number, part]) => (
          <Handle
            key={number}
            number={number}
            part={part}
            isTarget={part.target === pointed?.target}
          />
        ))}
      </svg>
      <button
        type="button"
        class="enlarge"
        tabIndex={-1}
        title="Larger or smaller (Ctrl+O)"
        onClick={enlarge}
      >
        ⤢
      </button>
    </div>
  );
}

function Handle({ number, part, isTarget }: { number: number; part: Part; isTarget: boolean }) {
  const [drag, setDrag] = useState<{ from: Point; by?: Point }>();
  const dragged = (event: PointerEvent) => {
    const frame = (event.target as SVGElement).ownerSVGElement?.getBoundingClientRect();
    if (!(drag && frame && part.movable)) return undefined;
    const [x, y] = [event.clientX - drag.from.x, event.clientY - drag.from.y];
    return Math.hypot(x, y) < LEAST_DRAG ? undefined : { x: x / frame.width, y: y / frame.height };
  };
  const press = (event: PointerEvent) => {
    if (event.button) return;
    (event.target as Element).setPointerCapture(event.pointerId);
    setDrag({ from: { x: event.clientX, y: event.clientY } });
  };
  const release = (event: PointerEvent) => {
    const by = dragged(event);
    // A second click on one bar takes its whole series.
    const chosen = isTarget ? (part.parent ?? number) : number;
    if (drag) send(by ? { type: "drag", part: number, by } : { type: "point", part: chosen });
    setDrag(undefined);
  };
  const traits = [part.solid && "solid", part.movable && "movable", isTarget && "target"];
  return (
    <path
      class={["part", ...traits.filter(Boolean)].join(" ")}
      data-name={part.name}
      d={path(part.outline, part.solid)}
      transform={drag?.by && `translate(${drag.by.x * SIDE} ${drag.by.y * SIDE})`}
      onPointerEnter={() => send({ type: "hover", part: number })}
      onPointerLeave={() => send({ type: "hover", part: null })}
      onPointerDown={press}
      onPointerMove={(event) => drag && setDrag({ ...drag, by: dragged(event) })}
      onPointerUp={release}
      onPointerCancel={() => setDrag(undefined)}
    >
      <title>{part.name}</title>
    </path>
  );
}

function path(outline: number[][], isClosed: boolean): string {
  const scaled = (line: number[]) => line.map((share) => Math.round(share * SIDE)).join(" ");
  return outline.map((line) => `M${scaled(line)}${isClosed ? "Z" : ""}`).join("");
}

function boxesPath({ boxes }: Fault): string {
  const corners = boxes.map(({ x, y, width, height }) => {
    const [right, bottom] = [x + width, y + height];
    return [x, y, right, y, right, bottom, x, bottom];
  });
  return path(corners, true);
}
