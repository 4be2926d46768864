/** The active row's diff and documentation. */

import MarkdownIt from "markdown-it";
import type { Documentation as Entry } from "../src/protocol";

const LINE_KINDS: Record<string, string> = { "+": "added", "-": "removed" };

// Markup in a docstring stays text, and nothing in it can load or link to anything.
const markdown = new MarkdownIt({ html: false }).disable(["link", "image", "autolink"]);

export function Diff({ diff }: { diff: string }) {
  const lines = diff.split("\n").filter((line) => line.charAt(0) in LINE_KINDS);
  return (
    <pre class="diff">
      {lines.map((line, index) => (
        <span key={index} class={LINE_KINDS[line.charAt(0)]}>
          {`${line.charAt(0)} ${line.slice(1)}`}
        </span>
      ))}
    </pre>
  );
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
