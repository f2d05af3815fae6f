import { Kysely } from "kysely";
import pg from "pg";
import { postgresDialect } from "./dialect.ts";
import { type Backend, driverFor } from "./driver.ts";
import type { Sql } from "./tables.ts";

const deadlockDetected = "40P01";
const deadlockRetries = 3;

const types = new pg.TypeOverrides();
// Times, counts and sums all fit a double, and SQLite returns them as numbers.
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(pg.types.builtins.NUMERIC, Number);

function handleFor(client: pg.Pool | pg.PoolClient): Sql {
  const driver = driverFor(async (text, parameters) => {
    const result = await client.query({ text, values: [...parameters], rowMode: "array" });
    return {
      columns: result.fields.map(({ name }) => name),
      rows: result.rows,
      changes: result.rowCount ?? 0,
    };
  });
  return new Kysely({ dialect: postgresDialect(driver) });
}

function openPool(connectionString: string): pg.Pool {
  const pool = new pg.Pool({
    connectionString,
    types,
    max: 8,
    connectionTimeoutMillis: 30_000,
    // Compiling a query to machine code takes longer than running any of ours.
    onConnect: (client) => client.query("set jit = off"),
  });
  // A broken connection is dropped from the pool, and a query that was using it fails on its own.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));
  return pool;
}

export class PostgresBackend implements Backend {
  readonly read: Sql;
  // Two pools, so that transactions which also read cannot use up every connection and wait on each other.
  readonly #readers: pg.Pool;
  readonly #writers: pg.Pool;

  constructor(url: string) {
    this.#readers = openPool(url);
    this.#writers = openPool(url);
    this.read = handleFor(this.#readers);
  }

  async write<Result>(work: (tx: Sql) => Promise<Result>): Promise<Result> {
    for (let attempt = 0; ; attempt++) {
      const client = await this.#writers.connect();
      try {
        await client.query("begin");
        const result = await work(handleFor(client));
        const { command } = await client.query("commit");
        if (command !== "COMMIT") throw new Error("The transaction was rolled back after an error");
        return result;
      } catch (error) {
        await client.query("rollback").catch(() => {});
        if ((error as pg.DatabaseError).code !== deadlockDetected || attempt === deadlockRetries) throw error;
      } finally {
        client.release();
      }
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.#readers.end(), this.#writers.end()]);
  }
}
