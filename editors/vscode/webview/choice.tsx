import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { send } from "./host";

interface Props {
  index: number;
  active: number;
  children: ComponentChildren;
}

/** A row or a tile. The keyboard stays in the request box, which names the active one. */
export function Choice({ index, active, children }: Props) {
  const element = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (index === active) element.current?.scrollIntoView({ block: "nearest" });
  }, [index, active]);
  return (
    <button
      ref={element}
      type="button"
      id={`option-${index}`}
      role="option"
      tabIndex={-1}
      aria-selected={index === active}
      onClick={() => send({ type: "select", index })}
      onDblClick={() => send({ type: "accept", seen: true })}
    >
      {children}
    </button>
  );
}
