import { Kysely } from "kysely";
import { Slots } from "../lib/slots.ts";
import { sqliteDialect } from "./dialect.ts";
import { type Backend, driverFor } from "./driver.ts";
import { SqliteConnection, type StatementResult } from "./sqlite-connection.ts";
import type { Sql } from "./tables.ts";

const readerLimit = 4;
/** How long a commit stays open for more transactions to join it. */
const groupMilliseconds = 20;

interface Transaction {
  work: (tx: Sql) => Promise<unknown>;
  resolve: (result: unknown) => void;
  reject: (error: unknown) => void;
}

/** One writer whose transactions share commits, and readers that start as they are needed. */
export class SqliteBackend implements Backend {
  readonly read: Sql;
  readonly #tx: Sql;
  readonly #writer: SqliteConnection;
  readonly #readers: SqliteConnection[] = [];
  readonly #readerSlots = new Slots(readerLimit);
  readonly #waiting: Transaction[] = [];
  #draining: Promise<void> | null = null;

  constructor(readonly path: string) {
    this.#writer = new SqliteConnection({ path, writer: true });
    this.#tx = new Kysely({ dialect: sqliteDialect(driverFor((...query) => this.#writer.run(...query))) });
    this.read = new Kysely({ dialect: sqliteDialect(driverFor((...query) => this.#runRead(...query))) });
  }

  write<Result>(work: (tx: Sql) => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ work, resolve: resolve as Transaction["resolve"], reject });
      this.#draining ??= this.#drain();
    });
  }

  async close(): Promise<void> {
    await this.#draining;
    await Promise.all(this.#readers.map((reader) => reader.close()));
    // Last to close, so that it folds the write-ahead log into the database file.
    await this.#writer.close();
  }

  #runRead(sql: string, parameters: readonly unknown[]): Promise<StatementResult> {
    return this.#readerSlots.use(() => {
      let reader = this.#readers.find((candidate) => candidate.isIdle);
      if (!reader) {
        reader = new SqliteConnection({ path: this.path, writer: false });
        this.#readers.push(reader);
      }
      return reader.run(sql, parameters);
    });
  }

  async #drain(): Promise<void> {
    for (let first = this.#waiting.shift(); first; first = this.#waiting.shift())
      await this.#commitGroup(first);
    this.#draining = null;
  }

  async #commitGroup(first: Transaction): Promise<void> {
    const group = [first];
    try {
      await this.#writer.run("begin immediate");
      const deadline = performance.now() + groupMilliseconds;
      const results = [await first.work(this.#tx)];
      while (this.#waiting.length > 0 && performance.now() < deadline) {
        const next = this.#waiting.shift() as Transaction;
        group.push(next);
        results.push(await this.#inSavepoint(next));
      }
      await this.#writer.run("commit");
      for (const [index, transaction] of group.entries()) transaction.resolve(results[index]);
    } catch (error) {
      // After some errors, such as a full disk, SQLite has rolled back already.
      await this.#writer.run("rollback").catch(() => {});
      for (const transaction of group) transaction.reject(error);
    }
  }

  /** A failure here undoes this transaction alone, and leaves the rest of its group to commit. */
  async #inSavepoint({ work, reject }: Transaction): Promise<unknown> {
    await this.#writer.run("savepoint joined");
    let result: unknown;
    try {
      result = await work(this.#tx);
    } catch (error) {
      reject(error);
      await this.#writer.run("rollback to joined");
    }
    await this.#writer.run("release joined");
    return result;
  }
}
