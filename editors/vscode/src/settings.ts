/** The user's settings, and the two programs that they lead to. */

import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import which from "which";

interface Environments {
  getActiveEnvironmentPath(resource?: vscode.Uri): { path: string };
  onDidChangeActiveEnvironmentPath: vscode.Event<unknown>;
}

const settings = () => vscode.workspace.getConfiguration("codemend");

export const visibleRows = () => settings().get("rows", 5);

const ignoredChecks = () => settings().get<string[]>("ignore", []);

export const checksSuggestions = () => settings().get("checkSuggestions", true);

/** The Python extension's, which may run the workspace's programs to learn about them. */
export async function pythonEnvironments(): Promise<Environments | undefined> {
  if (!vscode.workspace.isTrusted) return undefined;
  try {
    return (await vscode.extensions.getExtension("ms-python.python")?.activate())?.environments;
  } catch {
    return undefined; // VS Code has reported its failure, and the server has defaults
  }
}

/** Null leaves the choice to the server. */
async function interpreter(file?: vscode.Uri): Promise<string | null> {
  const setting = program("interpreter");
  if (setting) return setting;
  const selected = (await pythonEnvironments())?.getActiveEnvironmentPath(file).path;
  // With nothing selected, the Python extension gives the bare word "python".
  return selected && path.isAbsolute(selected) ? selected : null;
}

export async function serverSettings(file?: vscode.Uri) {
  return { interpreter: await interpreter(file), ignore: ignoredChecks() };
}

export async function serverProgram(): Promise<string> {
  const setting = program("server");
  const python = await interpreter();
  const folders = python && path.isAbsolute(python) ? environmentFolders(python) : [];
  const usual = [...folders.map((folder) => path.join(folder, "codemend")), "codemend"];
  for (const candidate of setting ? [setting] : usual) {
    const found = await which(candidate, { nothrow: true });
    if (found) return found;
  }
  throw new Error(
    setting
      ? `There is no program at ${setting}. Correct or clear the setting codemend.server.`
      : "The CodeMend server was not found. Run `pip install .` in CodeMend's source, then " +
          "put its codemend program on PATH or name it in the setting codemend.server.",
  );
}

/** `python` is a program or an environment's folder. */
function environmentFolders(python: string): string[] {
  const scripts = process.platform === "win32" ? "Scripts" : "bin";
  const beside = path.dirname(python);
  return [path.join(python, scripts), beside, path.join(beside, scripts)];
}

/** VS Code itself withholds an untrusted workspace's own values of these settings. */
function program(name: "server" | "interpreter"): string | undefined {
  const value = settings()
    .get(name, "")
    .replace(/^~(?=[/\\])/, homedir)
    .replace(/^\$\{workspaceFolder\}/, ".");
  if (path.isAbsolute(value) || path.basename(value) === value) return value;
  // Even the user's own relative path would name a program that the workspace supplies.
  const root = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0] : undefined;
  return root && path.resolve(root.uri.fsPath, value);
}
