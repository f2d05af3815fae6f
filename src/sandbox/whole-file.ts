import { randomUUID } from "node:crypto";
import { rename, writeFile } from "node:fs/promises";

/** No reader ever finds the file half written, even after a crash. */
export async function writeWholeFile(path: string, content: string | Uint8Array): Promise<void> {
  const draft = `${path}.${randomUUID()}`;
  await writeFile(draft, content, { flush: true });
  await rename(draft, path);
}
