/** The part of Deno's API that the harness uses. */
interface DenoApi {
  args: string[];
  ppid: number;
  stdin: { readSync(buffer: Uint8Array): number | null };
  stdout: { writeSync(bytes: Uint8Array): number };
  permissions: { revokeSync(permission: { name: "read" }): void };
  exit(code: number): never;
  memoryUsage(): { rss: number };
  readFileSync(path: string): Uint8Array;
  readTextFileSync(path: string): string;
}

export const deno = (globalThis as unknown as { Deno: DenoApi }).Deno;

export function writeAll(bytes: Uint8Array): number {
  for (let written = 0; written < bytes.length; ) written += deno.stdout.writeSync(bytes.subarray(written));
  return bytes.length;
}
