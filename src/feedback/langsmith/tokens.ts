/** A link that lets an app's own user give one key's score for one run, without an API key. */
import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { Context } from "../../access/context.ts";
import { endpoint, type PublicContext, publicEndpoint } from "../../access/endpoint.ts";
import { insertRows } from "../../db/bulk.ts";
import { forbidden, notFound } from "../../lib/errors.ts";
import type { JsonObject } from "../../lib/json.ts";
import { id, name, offsetPaging, validate, wireTime } from "../../lib/schemas.ts";
import { day, formatTime, hour, minute, nowMicros } from "../../lib/time.ts";
import { wireConfig } from "./configs.ts";
import { declareSentKey, receiveFeedback } from "./receive.ts";
import { fromWireFeedback, wireScore } from "./shape.ts";

interface Token {
  id: string;
  workspace: number;
  runId: string;
  key: string;
  expiresAt: number;
}

declare module "../../db/tables.ts" {
  interface Tables {
    feedbackTokens: Token;
  }
}

const span = z.number().min(0).max(1e6).nullish();

const request = z.object({
  run_id: id,
  feedback_key: name,
  feedback_config: wireConfig.nullish(),
  expires_at: wireTime.nullish(),
  expires_in: z
    .object({
      days: span.refine((days) => (days ?? 0) <= 36_500, "at most 36,500"),
      hours: span,
      minutes: span,
    })
    .nullish(),
});

function expiryOf({ expires_at, expires_in }: z.output<typeof request>): number {
  const lifetime = expires_in
    ? (expires_in.days ?? 0) * day + (expires_in.hours ?? 0) * hour + (expires_in.minutes ?? 0) * minute
    : 3 * hour;
  return expires_at ?? nowMicros() + Math.round(lifetime);
}

const toWireToken = ({ origin }: Context, { id, key, expiresAt }: Token): JsonObject => ({
  id,
  url: `${origin}/api/feedback/tokens/${id}`,
  feedback_key: key,
  expires_at: formatTime(expiresAt),
});

const spelled = new Map<unknown, boolean>([
  ["true", true],
  ["false", false],
]);

const answer = z.object({
  id,
  // In a query string, everything is text.
  score: z.preprocess(
    (score) =>
      typeof score === "string"
        ? (spelled.get(score.toLowerCase()) ?? (score.trim() ? Number(score) : null))
        : score,
    wireScore,
  ),
  value: z.unknown().optional(),
  comment: z.string().nullish(),
  correction: z.unknown().optional(),
});

/** The token's id is the feedback's too, so a second click replaces the first and cannot stuff the mean. */
async function redeem(context: PublicContext, { id, ...given }: z.output<typeof answer>): Promise<Response> {
  const token = await context.db.read
    .selectFrom("feedbackTokens")
    .selectAll()
    .where("id", "=", id)
    .executeTakeFirstOrThrow(() => notFound("Feedback link"));
  if (token.expiresAt < nowMicros()) throw forbidden("This feedback link has expired.");
  const feedback = fromWireFeedback({ ...given, id, key: token.key, run_id: token.runId });
  await receiveFeedback({ ...context, workspace: token.workspace }, feedback, { replace: true });
  return Response.json({ id }, { headers: fromAnyPage });
}

/** The link is meant for the app's own pages, and is its own credential. */
const fromAnyPage = { "access-control-allow-origin": "*", "access-control-allow-headers": "content-type" };

export const tokenEndpoints = [
  endpoint({
    route: "POST /feedback/tokens",
    permission: "ingest",
    input: z.looseObject({ items: z.array(request).max(1000).optional() }),
    async handler(context, input) {
      const requests = input.items ?? [validate(request, input)];
      for (const { feedback_key, feedback_config } of requests)
        await declareSentKey(context, feedback_key, feedback_config);
      const tokens = requests.map(
        (one): Token => ({
          id: randomUUID(),
          workspace: context.workspace,
          runId: one.run_id,
          key: one.feedback_key,
          expiresAt: expiryOf(one),
        }),
      );
      await context.db.write((tx) => insertRows(tx, "feedbackTokens", tokens));
      const replies = tokens.map((token) => toWireToken(context, token));
      return input.items ? replies : replies[0];
    },
  }),
  endpoint({
    route: "GET /feedback/tokens",
    // Whoever holds a link can give a score.
    permission: "write",
    input: z.object({ ...offsetPaging, run_id: id }),
    async handler(context, { run_id, offset, limit }) {
      const own = context.db.read
        .selectFrom("feedbackTokens")
        .selectAll()
        .where("runId", "=", run_id)
        .where("workspace", "=", context.workspace);
      return (await own.orderBy("id").limit(limit).offset(offset).execute()).map((token) =>
        toWireToken(context, token),
      );
    },
  }),
  publicEndpoint({ route: "GET /feedback/tokens/:id", input: answer, handler: redeem }),
  publicEndpoint({ route: "POST /feedback/tokens/:id", input: answer, handler: redeem }),
  publicEndpoint({
    route: "OPTIONS /feedback/tokens/:id",
    input: z.object({}),
    handler: async () => new Response(null, { status: 204, headers: fromAnyPage }),
  }),
];
