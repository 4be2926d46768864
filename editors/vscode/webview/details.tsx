/** The active row's diff and documentation. */

import MarkdownIt from "markdown-it";
import type { Documentation as Entry } from "../src/protocol";

const LINE_KINDS: Record<string, string> = { "+": "added", "-": "removed" };
const CELL = /^@@.* cell (\d+)$/gm;

// Markup in a docstring stays text, and nothing in it can load or link to anything.
const markdown = new MarkdownIt({ html: false }).disable(["link", "image", "autolink"]);

/** `cell` is the one asked about: a change in any other is named. */
export function Diff({ diff, cell }: { diff: string; cell: number }) {
  const isElsewhere = [...diff.matchAll(CELL)].some(([, number]) => Number(number) !== cell);
  let named = "";
  const lines = diff.split("\n").map((line, index) => {
    const kind = LINE_KINDS[line.charAt(0)];
    const [[, number = named] = []] = line.matchAll(CELL);
    if (!kind && (!isElsewhere || number === named)) return null;
    named = number;
    const heading = `Cell ${number}${Number(number) === cell ? "" : ", which must be run again"}`;
    return (
      <span key={index} class={kind ?? "aside"}>
        {kind ? `${line.charAt(0)} ${line.slice(1)}` : heading}
      </span>
    );
  });
  return <pre class="diff">{lines}</pre>;
}

export function Documentation(entry: Entry) {
  const text = entry.documentation || entry.summary;
  if (!text) return null;
  return (
    <section class="documentation">
      <h2>
        <code>{entry.element.replaceAll("@", " › ")}</code>
        {entry.default !== null && <span class="aside">default {entry.default}</span>}
      </h2>
      <div dangerouslySetInnerHTML={{ __html: markdown.render(text) }} />
    </section>
  );
}
