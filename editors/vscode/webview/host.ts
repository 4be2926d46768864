import type { Message } from "../src/view";

declare function acquireVsCodeApi(): { postMessage(message: Message): void };

const host = acquireVsCodeApi();

export const send = (message: Message) => host.postMessage(message);
