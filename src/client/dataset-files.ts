import type { Imported, ImportPreview } from "../datasets/import/import-file.ts";
import type { Mapping } from "../datasets/import/mapping.ts";
import type { FileOptions } from "../datasets/import/read-file.ts";
import { type Connection, send } from "./client.ts";
import { queryString } from "./query-string.ts";

export type { Imported, ImportPreview };

export type Reading = FileOptions & Partial<Mapping>;

async function upload<Result>(connection: Connection, path: string, body: BodyInit): Promise<Result> {
  return (await send(connection, path, { method: "POST", body })).json();
}

export const previewImport = (
  connection: Connection,
  file: BodyInit,
  options: Reading,
): Promise<ImportPreview> =>
  upload(connection, `/datasets/import/preview?${queryString({ ...options })}`, file);

export const importDataset = (
  connection: Connection,
  file: BodyInit,
  options: Reading & { name: string; description?: string; append?: boolean },
): Promise<Imported> => upload(connection, `/datasets/import?${queryString({ ...options })}`, file);
