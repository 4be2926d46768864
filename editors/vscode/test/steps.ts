/** Steps that several scenarios take. */

import { TRANSPARENT } from "./scripts";
import type { Workbench } from "./workbench";

export const question = (editor: Workbench) => editor.panel.getByText(/^Run .* to see the plot\?$/);

export async function askForTransparency(editor: Workbench): Promise<void> {
  await editor.ask(TRANSPARENT);
  await editor.choose(/alpha=/);
}

export async function allow(editor: Workbench): Promise<void> {
  await question(editor).waitFor();
  await editor.press("Alt+p");
}

/** Waits for an edit, and for the keyboard to be back in the code. */
export async function applied(editor: Workbench, code: RegExp): Promise<void> {
  await editor.shows(code);
  await editor.editorHasKeyboard();
}
