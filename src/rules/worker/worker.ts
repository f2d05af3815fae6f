/** Each rule has lanes of its own, so a slow evaluator delays no other, and a backfill no live traffic. */
import { sql } from "kysely";
import type { Services } from "../../access/context.ts";
import type { Flag, Sql } from "../../db/tables.ts";
import { nowMicros } from "../../lib/time.ts";
import { takeLease } from "../../queue/leases.ts";
import { WorkerLoop } from "../../queue/worker-loop.ts";
import { callsPerProvider } from "../../spend/meter.ts";
import type { Rule } from "../tables.ts";
import { createCommitter } from "./commit.ts";
import { evaluateLease } from "./evaluate-lease.ts";
import { Lane } from "./lane.ts";

/** A third of a provider's limit, so that one slow judge leaves room for the others even while it backfills. */
const callsPerLane = Math.ceil(callsPerProvider / 3);

type DueRule = Rule & { isBackfill: Flag; isJudge: Flag };

async function dueRules(handle: Sql): Promise<DueRule[]> {
  const { rows } = await sql<DueRule>`
    with tiers (is_backfill) as (values (0), (1))
    select rules.*, tiers.is_backfill,
      (select count(*) from evaluators where evaluators.id = rules.evaluator_id and evaluators.kind = 'judge') as is_judge
    from rules cross join tiers
    where rules.is_enabled = 1 and rules.deleted_at is null and (
      select 1 from evaluations
      where rule = rules.serial and is_backfill = tiers.is_backfill and ready_at <= ${nowMicros()}
      order by ready_at limit 1) is not null`.execute(handle);
  return rows;
}

/** `shouldYield` says that ingest needs the processors. Scores can wait for it, but its senders cannot wait for scores. */
export function startEvaluationWorker(services: Services, shouldYield: () => boolean): WorkerLoop {
  const { db, log } = services;
  const commit = createCommitter(services);
  const lanes = new Map<string, Lane>();

  async function feed(loop: WorkerLoop, rule: DueRule): Promise<void> {
    const key = `${rule.serial} ${rule.isBackfill} ${rule.isJudge}`;
    const lane = lanes.get(key) ?? new Lane(rule.isJudge ? callsPerLane : null);
    lanes.set(key, lane);
    const room = lane.room(shouldYield());
    const lease =
      room > 0 &&
      (await takeLease(
        db,
        "evaluations",
        sql`rule = ${rule.serial} and is_backfill = ${rule.isBackfill}`,
        room,
      ));
    if (!lease) return;
    const { slots } = lane;
    const scope = { ...services, workspace: rule.workspace };
    loop.spawn(
      lane.carry(lease.rows.length, (onDone) =>
        evaluateLease(scope, { rule, lease, slots, commit, onDone, signal: loop.signal }),
      ),
    );
  }

  return new WorkerLoop(db, log, async (loop) => {
    await Promise.all((await dueRules(db.read)).map((rule) => feed(loop, rule)));
  });
}
