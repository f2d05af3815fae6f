import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import type { Writable } from "node:stream";
import { isJsonObject, parseJson } from "../lib/json.ts";
import { OutputReader } from "./output-reader.ts";
import { outOfMemoryExitCode } from "./protocol.ts";
import type { CodeFailure, CodeResult, Command, Limits } from "./types.ts";

export const bootTimeLimitMs = 120_000;
const keptErrorCharacters = 4000;

export interface ChildListener {
  booted(): void;
  /** Once for loading the code, then once for each request. */
  replied(result: CodeResult): void;
  /** `certain` is false when earlier rows may have caused the failure, by leaking memory for example. */
  ended(failure: CodeFailure, certain: boolean): void;
}

export function failure(fault: CodeFailure["fault"], reason: string): CodeFailure {
  return { ok: false, fault, reason: reason.replace(/\s+/g, " ").trim(), traceback: "", printed: "" };
}

export function spawnCommand({
  file,
  args,
  environment,
  extraInput,
}: Command): ChildProcessWithoutNullStreams {
  const child = spawn(file, args, {
    env: environment,
    stdio: ["pipe", "pipe", "pipe", extraInput ? "pipe" : "ignore"],
    // Out of the terminal's process group, so that Ctrl-C lets the server finish its rows.
    detached: process.platform !== "win32",
  });
  // A broken pipe means that the process has ended, which its own events report.
  for (const stream of child.stdio ?? []) stream?.on("error", () => {});
  if (extraInput) (child.stdio[3] as Writable).end(extraInput);
  return child as ChildProcessWithoutNullStreams;
}

/** One confined process running one program, held to the limits on time and output. */
export class Child {
  private readonly output = new OutputReader();
  private readonly process: ChildProcessWithoutNullStreams;
  private deadline: NodeJS.Timeout | undefined;
  private isBooted = false;
  private repliesOwed = 1;
  private errorText = "";
  private stopReason: CodeFailure | undefined;

  constructor(
    command: Command,
    private readonly code: string,
    private readonly limits: Limits,
    private readonly listener: ChildListener,
  ) {
    this.process = spawnCommand({ ...command, args: [...command.args, this.output.marker] });
    this.process.on("error", (error) =>
      this.stop(failure("infrastructure", `The sandbox failed: ${error.message}`)),
    );
    this.process.on("close", (exitCode, signal) => this.closed(exitCode, signal));
    this.process.stdout.setEncoding("utf8").on("data", (chunk: string) => this.read(chunk));
    this.process.stderr.setEncoding("utf8").on("data", (chunk: string) => {
      this.errorText += chunk.slice(0, keptErrorCharacters - this.errorText.length);
    });
    const tooSlow = failure("infrastructure", "The sandbox took too long to start");
    this.deadline = setTimeout(() => this.stop(tooSlow), bootTimeLimitMs);
  }

  send(lines: string[]): void {
    if (this.repliesOwed === 0) this.restartClock();
    this.repliesOwed += lines.length;
    this.process.stdin.write(lines.join(""));
  }

  /** Kills the process. No more replies are passed on, and `ended` follows. */
  stop(reason: CodeFailure): void {
    this.stopReason ??= reason;
    this.process.kill("SIGKILL");
  }

  private read(chunk: string): void {
    if (this.stopReason) return;
    let hasReplied = false;
    for (const { reply, printed } of this.output.read(chunk)) {
      const result = this.repliesOwed > 0 ? readReply(reply, printed) : null;
      if (!result) this.stop(failure("evaluator", "The evaluator interfered with the sandbox's replies"));
      else this.receive(result);
      if (this.stopReason) return;
      hasReplied = true;
    }
    if (hasReplied) this.restartClock();
    const excess = this.output.excess();
    if (excess) this.stop(failure("evaluator", excess));
  }

  private receive(result: CodeResult): void {
    this.repliesOwed--;
    if (this.isBooted) {
      this.listener.replied(result);
      return;
    }
    // Only now is the child sure to notice that the server has died, so only now may it have the code.
    this.isBooted = true;
    this.send([`${JSON.stringify(this.code)}\n`]);
    this.listener.booted();
  }

  private restartClock(): void {
    clearTimeout(this.deadline);
    const { timeLimitMs } = this.limits;
    this.deadline = setTimeout(() => {
      if (this.repliesOwed === 0) return;
      this.stop(failure("evaluator", `The evaluator ran past its time limit of ${timeLimitMs / 1000} s`));
    }, timeLimitMs);
  }

  private closed(exitCode: number | null, signal: NodeJS.Signals | null): void {
    clearTimeout(this.deadline);
    const cause = this.stopReason ?? this.explainExit(exitCode, signal);
    this.listener.ended({ ...cause, printed: this.output.finish() }, this.stopReason !== undefined);
  }

  private explainExit(exitCode: number | null, signal: NodeJS.Signals | null): CodeFailure {
    const ending = signal ? `signal ${signal}` : `exit code ${exitCode}`;
    if (exitCode === outOfMemoryExitCode || /out of memory/i.test(this.errorText)) {
      return failure(
        "evaluator",
        `The evaluator went past its memory limit of ${this.limits.memoryLimitMb} MB`,
      );
    }
    if (!this.isBooted) {
      return failure(
        "infrastructure",
        `The sandbox did not start (${ending}): ${this.errorText.slice(0, 300)}`,
      );
    }
    if (signal === "SIGKILL" || signal === "SIGTERM") {
      return failure("infrastructure", `The sandbox was stopped from outside (${ending})`);
    }
    return {
      ...failure("evaluator", `The evaluator ended its process (${ending})`),
      traceback: this.errorText,
    };
  }
}

/** Null unless it is well formed: the harness shares its process with the evaluator, and is trusted no more. */
function readReply(text: string, printed: string): CodeResult | null {
  try {
    const reply = parseJson(text);
    if (!isJsonObject(reply)) return null;
    if (typeof reply.error !== "string") return { ok: true, value: reply.value ?? null, printed };
    return { ...failure("evaluator", reply.error), traceback: String(reply.traceback), printed };
  } catch {
    return null;
  }
}
