import type { Action } from "../src/view";

declare function acquireVsCodeApi(): { postMessage(message: Action | "ready"): void };

const host = acquireVsCodeApi();

export const send = (message: Action | "ready") => host.postMessage(message);
