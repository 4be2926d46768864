import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { LSPErrorCodes, ResponseError } from "vscode-languageclient";

// Either way a newer request follows: an edit of the document starts one.
const SUPERSEDED: number[] = [LSPErrorCodes.RequestCancelled, LSPErrorCodes.ContentModified];

/** A line of requests in which only the newest one's answer matters. */
export class Latest {
  private source = new vscode.CancellationTokenSource();
  private running: Promise<void> = Promise.resolve();

  constructor(private readonly fail: (message: string) => void) {}

  run<Result>(
    ask: (token: vscode.CancellationToken) => Promise<Result>,
    show: (result: Result) => void,
    delayMs = 0,
  ): void {
    this.cancel();
    const { token } = this.source;
    const work = async () => {
      if (delayMs) await sleep(delayMs);
      if (token.isCancellationRequested) return;
      const result = await ask(token);
      if (!token.isCancellationRequested) show(result);
    };
    this.running = work().catch((error: Error) => {
      const superseded = error instanceof ResponseError && SUPERSEDED.includes(error.code);
      if (!superseded && !token.isCancellationRequested) this.fail(error.message);
    });
  }

  /** Waits for the newest request, also one that is made meanwhile. */
  async settled(): Promise<void> {
    let awaited: Promise<void>;
    do {
      awaited = this.running;
      await awaited;
    } while (awaited !== this.running);
  }

  cancel(): void {
    this.source.cancel();
    this.source = new vscode.CancellationTokenSource();
  }
}
