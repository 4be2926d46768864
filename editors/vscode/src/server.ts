/** Starts the language server and sends it requests. */

import { homedir } from "node:os";
import * as vscode from "vscode";
import { CancellationToken, LanguageClient } from "vscode-languageclient/node";
import type { Requests } from "./protocol";
import { serverProgram, serverSettings } from "./settings";

const CONFIGURE = "workspace/didChangeConfiguration";

export class Server {
  readonly log = vscode.window.createOutputChannel("CodeMend", { log: true });
  private client = this.start();

  async request<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method][0],
    token: CancellationToken = CancellationToken.None,
  ): Promise<Requests[Method][1]> {
    const client = await this.client;
    if (!client.isRunning()) {
      throw new Error("The server has stopped. Run “CodeMend: Restart the Server”.");
    }
    return client.sendRequest(`codemend/${method}`, params, token);
  }

  restart(): void {
    this.client = this.stop().then(() => this.start());
  }

  /** Only if the last start failed: the user may have installed the server since. */
  retry(): void {
    this.client = this.client.catch(() => this.start());
  }

  async stop(): Promise<void> {
    // A server that never started, or that has hung, must not stand in the way of the next.
    await this.client.then((client) => client.dispose()).catch(() => {});
  }

  /** Each folder may have its own interpreter. Later requests wait until they are sent. */
  useSettingsOf(file: vscode.Uri | undefined): void {
    this.client = this.client.then(async (client) => {
      const settings = { codemend: await serverSettings(file) };
      if (client.isRunning()) await client.sendNotification(CONFIGURE, { settings });
      return client;
    });
  }

  async reportStatus(): Promise<void> {
    try {
      const status = await this.request("status", {});
      this.log.info(`CodeMend ${status.version} is ready. Previews use ${status.interpreter}`);
      for (const problem of status.problems) void this.complain(problem);
    } catch (error) {
      void this.complain((error as Error).message);
    }
  }

  private async start(): Promise<LanguageClient> {
    const command = await serverProgram();
    this.log.info(`Starting ${command}`);
    const client = new LanguageClient(
      "codemend",
      "CodeMend",
      // Not in the workspace, whose files could stand in for the server's modules.
      { command, args: ["server"], options: { cwd: homedir() } },
      {
        documentSelector: [{ language: "python" }],
        initializationOptions: await serverSettings(),
        outputChannel: this.log,
      },
    );
    await client.start().catch(() => {
      throw new Error(`${command} did not start. The log says why.`);
    });
    return client;
  }

  private async complain(problem: string): Promise<void> {
    this.log.error(problem);
    const choice = await vscode.window.showErrorMessage(problem, "Open Settings", "Show Log");
    if (choice === "Show Log") this.log.show();
    else if (choice) vscode.commands.executeCommand("workbench.action.openSettings", "codemend.");
  }
}
