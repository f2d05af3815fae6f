import { indexBy } from "../../../lib/collections.ts";
import { type JsonObject, parseJson, stringifyJson } from "../../../lib/json.ts";
import { latencyOf, toSeconds } from "../../../lib/time.ts";
import type { Reader } from "../../attachments.ts";
import { shareTokens, shareUrl } from "../../sharing/shares.ts";
import type { Run } from "../../tables.ts";
import { toWireRuns } from "../run-shape.ts";
import { pick, withNumericCosts, withRawDetails } from "./conventions.ts";

const payloadOfField = new Map([
  ["metadata", "extra"],
  ["manifest", "serialized"],
]);

/** The id and the chosen fields of each run. */
export async function toV2Runs(context: Reader, runs: Run[], fields: string[]): Promise<JsonObject[]> {
  const [wires, tokens] = await Promise.all([
    toWireRuns(
      context,
      runs,
      fields.map((field) => payloadOfField.get(field) ?? field),
    ),
    shareTokens(context, fields.includes("share_url") ? runs.map(({ traceId }) => traceId) : []),
  ]);
  const runOf = indexBy(runs, ({ id }): unknown => id);
  return wires.map((wire) => {
    const run = runOf.get(wire.id) as Run;
    const token = tokens.get(run.traceId);
    const attachments = Object.entries((wire.s3_urls ?? {}) as Record<string, JsonObject>);
    const all = {
      ...withRawDetails(withNumericCosts(wire)),
      run_type: run.runType.toUpperCase(),
      status: String(wire.status).toUpperCase(),
      project_id: wire.session_id,
      is_root: run.isRoot === 1,
      latency_seconds: toSeconds(latencyOf(run)),
      error_preview: run.error,
      metadata: fields.includes("metadata")
        ? ((parseJson(stringifyJson(wire.extra)) as JsonObject).metadata ?? {})
        : null,
      manifest: wire.serialized,
      attachments: Object.fromEntries(
        attachments.map(([name, { presigned_url }]) => [name.replace("attachment.", ""), presigned_url]),
      ),
      share_url: token ? shareUrl(context.origin, token) : null,
      ls_user_id: run.userId,
    };
    return pick(all, ["id", ...fields]);
  });
}
