import { join } from "node:path";
import pino from "pino";
import type { Services } from "../access/context.ts";
import { loadSigner } from "../access/signer.ts";
import { openDatabase } from "../db/database.ts";
import { createIntake } from "../ingest/intake.ts";

export interface StorageOptions {
  dataDirectory: string;
  /** A PostgreSQL URL. Without it, SQLite in the data directory. */
  databaseUrl?: string;
}

export async function openServices({ dataDirectory, databaseUrl }: StorageOptions): Promise<Services> {
  const log = pino({ level: process.env.PLUMBLINE_LOG_LEVEL ?? "info", base: null }, process.stderr);
  const db = await openDatabase(
    databaseUrl ? { url: databaseUrl } : { path: join(dataDirectory, "plumbline.db") },
  );
  return { db, log, signer: await loadSigner(db), intake: createIntake() };
}

export async function closeServices({ db }: Services): Promise<void> {
  await db.close();
}
