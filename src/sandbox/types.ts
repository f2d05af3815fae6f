export interface Program {
  /** The evaluator version. Programs never share a child process. */
  id: string;
  language: "python" | "javascript";
  code: string;
}

export interface CodeFailure {
  ok: false;
  fault: "evaluator" | "infrastructure";
  /** One line. */
  reason: string;
  traceback: string;
  printed: string;
}

export type CodeResult = { ok: true; value: unknown; printed: string } | CodeFailure;

export interface Limits {
  timeLimitMs: number;
  memoryLimitMb: number;
}

/** How to start a confined process that speaks `protocol.ts`. */
export interface Command {
  file: string;
  args: string[];
  environment: Record<string, string>;
  /** Bytes for the process to read from file descriptor 3. */
  extraInput?: Uint8Array;
}

export interface Runtime {
  /** Throws, with a message for the user, if the runtime is not ready for use. */
  command(): Promise<Command>;
  versions(): Promise<Record<string, string>>;
}
