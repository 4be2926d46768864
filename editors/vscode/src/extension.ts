/** Connects VS Code's commands and events to the server and the panel. */

import * as vscode from "vscode";
import { Controller } from "./controller";
import { Server } from "./server";
import { pythonEnvironments } from "./settings";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const { workspace, commands, window } = vscode;
  const server = new Server();
  const controller = new Controller(server, context);
  running = server;

  const restart = () => {
    server.restart();
    controller.settingsChanged();
    void server.reportStatus();
  };
  const useNewInterpreter = () => {
    server.retry(); // the server may be installed beside it
    controller.settingsChanged();
    void server.reportStatus();
  };
  const followPythonExtension = async () => {
    const environments = await pythonEnvironments();
    environments?.onDidChangeActiveEnvironmentPath(useNewInterpreter, null, context.subscriptions);
  };

  context.subscriptions.push(
    controller,
    server.log,
    commands.registerCommand("codemend.ask", () => controller.start()),
    commands.registerCommand("codemend.gallery", () => controller.start("gallery")),
    commands.registerCommand("codemend.preview", () => controller.start("plot")),
    commands.registerCommand("codemend.forget", () => controller.forget()),
    commands.registerCommand("codemend.restart", restart),
    commands.registerCommand("codemend.log", () => server.log.show()),
    window.onDidChangeActiveTextEditor(() => controller.moved()),
    window.onDidChangeTextEditorSelection(() => controller.moved()),
    window.onDidChangeNotebookEditorSelection(() => controller.moved()),
    workspace.onDidChangeTextDocument((event) => controller.changed(event)),
    workspace.onDidChangeNotebookDocument((event) => controller.notebookChanged(event)),
    workspace.onDidSaveTextDocument((document) => controller.saved(document)),
    workspace.onDidSaveNotebookDocument((notebook) => controller.saved(notebook)),
    workspace.onDidCloseTextDocument((document) => controller.closed(document)),
    workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("codemend.server")) restart();
      else if (event.affectsConfiguration("codemend.interpreter")) useNewInterpreter();
      else if (event.affectsConfiguration("codemend.ignore")) controller.settingsChanged();
    }),
    workspace.onDidGrantWorkspaceTrust(() => {
      restart();
      void followPythonExtension();
    }),
  );
  void followPythonExtension();
  void server.reportStatus();
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}
