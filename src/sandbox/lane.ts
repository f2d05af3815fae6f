import { messageOf } from "../lib/errors.ts";
import { Child, failure } from "./child.ts";
import type { CodeFailure, CodeResult, Limits, Runtime } from "./types.ts";

const maxUnansweredCharacters = 2_000_000;
/** A turn lasts this many times what the child took to start, so that starting stays the lesser cost. */
const turnPerStart = 3;
const longestTurnMs = 5000;

interface Row {
  line: string;
  resolve(result: CodeResult): void;
}

export interface LaneOwner {
  /** The lane has booted, fallen idle, or lost its child. */
  changed(): void;
  /** Whether the lane should give up its child to one that is waiting. */
  mustYield(): boolean;
}

/** One program's rows, in order, and the child that runs them. Rows outlive a child that dies or yields. */
export class Lane {
  state: "stopped" | "booting" | "loading" | "running" | "stopping" = "stopped";
  lastUsedAt = 0;
  turnEndsAt = 0;
  private child: Child | undefined;
  private readonly rows = new Set<Row>();
  private unsent = new Set<Row>();
  private unansweredCharacters = 0;
  private startedAt = 0;
  private hasAnswered = false;
  private isSendScheduled = false;

  constructor(
    private readonly code: string,
    private readonly runtime: Runtime,
    private readonly limits: Limits,
    private readonly owner: LaneOwner,
  ) {}

  get hasRows(): boolean {
    return this.rows.size > 0;
  }

  add(line: string): Promise<CodeResult> {
    return new Promise((resolve) => {
      const row = { line, resolve };
      this.rows.add(row);
      this.unsent.add(row);
      this.sendSoon();
    });
  }

  async start(): Promise<void> {
    this.state = "booting";
    try {
      const command = await this.runtime.command();
      if (this.state !== "booting") throw new Error("The sandbox is closed");
      this.startedAt = performance.now();
      this.child = new Child(command, this.code, this.limits, {
        booted: () => {
          this.state = "loading";
          this.owner.changed();
        },
        replied: (result) => (this.state === "loading" ? this.loaded() : this.answer(result)),
        ended: (cause, certain) => this.ended(cause, certain),
      });
    } catch (error) {
      this.ended(failure("infrastructure", messageOf(error)), true);
    }
  }

  /** Ends the child. Unanswered rows, even one that has begun, wait for the next. */
  stop(): void {
    if (this.state === "stopped") return;
    this.state = "stopping";
    this.child?.stop(failure("infrastructure", "The sandbox was stopped"));
  }

  failAll(cause: CodeFailure): void {
    for (const row of this.rows) row.resolve(cause);
    this.rows.clear();
    this.unsent.clear();
  }

  private sendSoon(): void {
    if (this.isSendScheduled || this.unsent.size === 0) return;
    this.isSendScheduled = true;
    setImmediate(() => {
      this.isSendScheduled = false;
      if (this.state === "running") this.send();
    });
  }

  private send(): void {
    const lines: string[] = [];
    for (const row of this.unsent) {
      if (this.unansweredCharacters >= maxUnansweredCharacters) break;
      this.unsent.delete(row);
      this.unansweredCharacters += row.line.length;
      lines.push(row.line);
    }
    if (lines.length > 0) this.child?.send(lines);
  }

  private loaded(): void {
    const now = performance.now();
    this.state = "running";
    this.turnEndsAt = now + Math.min(turnPerStart * (now - this.startedAt), longestTurnMs);
    this.send();
  }

  private answer(result: CodeResult): void {
    this.settleFirst(result);
    this.hasAnswered = true;
    this.lastUsedAt = performance.now();
    if (!this.hasRows) this.owner.changed();
    else if (this.lastUsedAt > this.turnEndsAt && this.owner.mustYield()) this.stop();
    else this.sendSoon();
  }

  private settleFirst(result: CodeResult): void {
    const [row] = this.rows;
    if (!row) return;
    this.rows.delete(row);
    this.unansweredCharacters -= row.line.length;
    row.resolve(result);
  }

  private ended(cause: CodeFailure, certain: boolean): void {
    const wasOnRow = this.state === "running" && this.unansweredCharacters > 0;
    if (this.state === "booting" || this.state === "loading") this.failAll(cause);
    // A row that may be innocent is tried again, as the first of a fresh child.
    else if (wasOnRow && (certain || !this.hasAnswered)) this.settleFirst(cause);
    this.state = "stopped";
    this.child = undefined;
    this.unsent = new Set(this.rows);
    this.unansweredCharacters = 0;
    this.hasAnswered = false;
    this.owner.changed();
  }
}
