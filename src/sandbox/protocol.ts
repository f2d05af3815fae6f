/**
 * What the server and a child say to each other. `harness/harness.py` follows it too.
 *
 * The child's last argument is a random marker. A reply is the marker, one JSON object and a newline. All else
 * on standard output is what the evaluator printed, so printing cannot pass for a reply, and it is not lost
 * when the child is killed. Standard input carries lines of JSON:
 *
 *   (nothing)                        → {}  the runtime is up
 *   the code, as a string            → {}  its top level has run
 *   [entry points, arguments | null] → one `Reply` each, in order; null only looks for the entry point
 */

export type Request = [entryPoints: string[], args: unknown[] | null];
export type Reply = { value: unknown } | { error: string; traceback: string };

export const outOfMemoryExitCode = 86;

export function requestLine(entryPoints: string[], args: string[] | null): string {
  // In JSON text, a line break can only be white space.
  const list = args ? `[${args.map((text) => text.replaceAll("\n", " ")).join(",")}]` : "null";
  return `[${JSON.stringify(entryPoints)},${list}]\n`;
}
