import { failure } from "./child.ts";
import { Lane } from "./lane.ts";
import type { CodeResult, Limits, Program, Runtime } from "./types.ts";

const idleLimitMs = 5 * 60_000;
const closedFailure = failure("infrastructure", "The sandbox is closed");

/**
 * Shares a bounded number of children among programs, first come, first served. When programs are waiting, a
 * child that has had its turn is replaced: an idle one if there is any, else the next to finish a row.
 */
export class Pool {
  private readonly lanes = new Map<string, Lane>();
  private readonly waiting = new Set<Lane>();
  private timer: NodeJS.Timeout | undefined;
  private closing: Promise<void> | undefined;
  private onEmpty: (() => void) | undefined;

  constructor(
    private readonly maxChildren: number,
    private readonly limits: Limits,
    private readonly runtimeFor: (program: Program) => Runtime,
  ) {}

  run(program: Program, line: string): Promise<CodeResult> {
    if (this.closing) return Promise.resolve(closedFailure);
    const lane = this.laneFor(program);
    const result = lane.add(line);
    if (lane.state === "stopped" && !this.waiting.has(lane)) this.schedule();
    return result;
  }

  close(): Promise<void> {
    this.closing ??= new Promise((resolve) => {
      this.onEmpty = resolve;
      for (const lane of this.lanes.values()) {
        lane.failAll(closedFailure);
        lane.stop();
      }
      this.waiting.clear();
      this.schedule();
    });
    return this.closing;
  }

  private laneFor(program: Program): Lane {
    // With the code in the key, a draft that is edited under one id never runs stale.
    const key = `${program.language}\n${program.id}\n${program.code}`;
    let lane = this.lanes.get(key);
    if (!lane) {
      lane = new Lane(program.code, this.runtimeFor(program), this.limits, {
        changed: () => this.schedule(),
        mustYield: () => this.needsRoom() && !this.idleLanes().some(hasHadItsTurn),
      });
      this.lanes.set(key, lane);
    }
    return lane;
  }

  private schedule(): void {
    for (const [key, lane] of this.lanes) {
      if (lane.state !== "stopped") continue;
      if (lane.hasRows) this.waiting.add(lane);
      else this.lanes.delete(key);
    }
    for (const lane of this.waiting) {
      if (this.lanes.size - this.waiting.size >= this.maxChildren) break;
      this.waiting.delete(lane);
      void lane.start();
    }
    this.stopIdleLanes();
    if (this.lanes.size === 0) this.onEmpty?.();
  }

  private stopIdleLanes(): void {
    clearTimeout(this.timer);
    let nextLookAt = Number.POSITIVE_INFINITY;
    for (const lane of this.idleLanes()) {
      const stopAt = this.needsRoom() ? lane.turnEndsAt : lane.lastUsedAt + idleLimitMs;
      if (stopAt <= performance.now()) lane.stop();
      else nextLookAt = Math.min(nextLookAt, stopAt);
    }
    if (Number.isFinite(nextLookAt))
      this.timer = setTimeout(() => this.schedule(), nextLookAt - performance.now());
  }

  /** Least recently used first. */
  private idleLanes(): Lane[] {
    const idle = [...this.lanes.values()].filter((lane) => lane.state === "running" && !lane.hasRows);
    return idle.sort((first, second) => first.lastUsedAt - second.lastUsedAt);
  }

  /** Children are replaced one at a time, so that starting them never takes more than one core. */
  private needsRoom(): boolean {
    if (this.waiting.size === 0) return false;
    return ![...this.lanes.values()].some((lane) => lane.state === "booting" || lane.state === "stopping");
  }
}

function hasHadItsTurn(lane: Lane): boolean {
  return lane.turnEndsAt <= performance.now();
}
