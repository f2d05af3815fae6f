/** Work is a row. Leasing it moves its ready time ahead, so the work of a dead worker comes back by itself. */
import type { Expression, Kysely, SqlBool } from "kysely";
import type { Database } from "../db/database.ts";
import { skipLocked } from "../db/dialect.ts";
import type { Sql, Tables } from "../db/tables.ts";
import { newId } from "../lib/ids.ts";
import { millisecond, nowMicros, second } from "../lib/time.ts";

export interface Leasable {
  id: string;
  /** When a worker may next take it. Null once there is nothing left to do. */
  readyAt: number | null;
  /** Who holds it. Anyone may clear this, and the holder then cannot commit. */
  lease: string | null;
  attempts: number;
}

type LeasableTable = { [Name in keyof Tables]: Tables[Name] extends Leasable ? Name : never }[keyof Tables];

const leaseTime = 10 * second;

const leasable = (handle: Sql): Kysely<Record<string, Leasable>> =>
  handle as unknown as Kysely<Record<string, Leasable>>;

/** A hold on some rows, renewed until `end` is called. */
export class Lease<Row extends Leasable> {
  readonly #renewal: NodeJS.Timeout;

  constructor(
    db: Database,
    readonly table: string,
    readonly token: string,
    readonly rows: Row[],
  ) {
    const renew = (): Promise<unknown> => db.write((tx) => this.confirm(tx));
    // A renewal that fails loses the lease, which `confirm` then reports.
    this.#renewal = setInterval(() => renew().catch(() => {}), leaseTime / millisecond / 3).unref();
  }

  /** The ids still held, which stay held until the transaction ends. Commit results for these only. */
  async confirm(tx: Sql, ids = this.rows.map(({ id }) => id)): Promise<Set<string>> {
    const held = await leasable(tx)
      .updateTable(this.table)
      .set({ readyAt: nowMicros() + leaseTime })
      .where("id", "in", ids)
      .where("lease", "=", this.token)
      .returning("id")
      .execute();
    return new Set(held.map(({ id }) => id));
  }

  end(): void {
    clearInterval(this.#renewal);
  }
}

/** Takes up to `limit` ready rows, longest waiting first. Null if there are none. */
export async function takeLease<Table extends LeasableTable>(
  db: Database,
  table: Table,
  which: Expression<SqlBool>,
  limit: number,
): Promise<Lease<Tables[Table]> | null> {
  const token = newId();
  const rows = await db.write(async (tx) => {
    const query = leasable(tx)
      .selectFrom(table as string)
      .select("id")
      .where(which)
      .where("readyAt", "<=", nowMicros())
      .orderBy("readyAt")
      .limit(limit);
    const ids = (await skipLocked(tx, query).execute()).map(({ id }) => id);
    return leasable(tx)
      .updateTable(table as string)
      .set({ lease: token, readyAt: nowMicros() + leaseTime })
      .where("id", "in", ids)
      .returningAll()
      .execute();
  });
  return rows.length > 0 ? new Lease(db, table, token, rows as Tables[Table][]) : null;
}
