/** LangSmith calls a declared key a feedback config. */
import { v5 as idFromName } from "uuid";
import { z } from "zod";
import type { Context, Scope } from "../../access/context.ts";
import { endpoint } from "../../access/endpoint.ts";
import { badRequest, notFound } from "../../lib/errors.ts";
import type { JsonObject } from "../../lib/json.ts";
import { listOf, name, offsetPaging, validate } from "../../lib/schemas.ts";
import { formatTime } from "../../lib/time.ts";
import {
  changesMeaning,
  type KeyContract,
  keyContract,
  readScoreKeys,
  type ScoreKey,
  setKey,
} from "../keys.ts";

const wireCategories = z.array(z.object({ value: z.number().nullish(), label: z.string().nullish() }));

export const wireConfig = z
  .object({
    type: z.enum(["continuous", "categorical", "freeform"]),
    min: z.number().nullish(),
    max: z.number().nullish(),
    categories: wireCategories.nullish(),
  })
  .refine(({ min, max }) => min == null || max == null || min < max, "min must be below max");

const toCategories = (wire: z.output<typeof wireCategories>): NonNullable<KeyContract["categories"]> =>
  wire.map(({ value, label }) => ({ label: label ?? String(value), value: value ?? null }));

export function fromWireConfig(
  key: string,
  config: z.output<typeof wireConfig>,
  direction: KeyContract["direction"],
): KeyContract {
  return validate(keyContract, {
    ...config,
    key,
    direction,
    categories: config.categories && toCategories(config.categories),
  });
}

const idOf = ({ workspace }: Scope, key: string): string =>
  idFromName(Buffer.from(`${workspace} ${key}`), idFromName.URL);

function toWireConfig(
  context: Context,
  { key, type, min, max, categories, direction, declaredBy, createdAt }: ScoreKey,
): JsonObject {
  const numbered = categories?.map(({ label, value }, index) => ({ label, value: value ?? index })) ?? null;
  return {
    id: idOf(context, key),
    tenant_id: context.workspaceId,
    feedback_key: key,
    feedback_config:
      type === "boolean" ? { type: "continuous", min: 0, max: 1 } : { type, min, max, categories: numbered },
    is_lower_score_better: direction === "lower",
    is_enforced: declaredBy === null,
    modified_at: formatTime(createdAt),
  };
}

async function currentKeys({ db, workspace }: Scope, keys?: string[]): Promise<ScoreKey[]> {
  const { versions } = await readScoreKeys(db.read, workspace, keys);
  return [...versions.values()].flatMap((all) => all.slice(-1)).filter(({ isRetired }) => !isRetired);
}

const which = z.object({ id: z.string().optional(), feedback_key: z.string().optional() });

async function getKey(scope: Scope, { id, feedback_key }: z.output<typeof which>): Promise<ScoreKey> {
  const found = (await currentKeys(scope)).find(({ key }) =>
    id ? idOf(scope, key) === id : key === feedback_key,
  );
  if (!found) throw notFound(`Feedback config "${id ?? feedback_key}"`);
  return found;
}

const directionOf = (isLowerBetter: boolean | null | undefined): KeyContract["direction"] =>
  isLowerBetter == null ? null : isLowerBetter ? "lower" : "higher";

export const configEndpoints = [
  endpoint({
    route: "POST /feedback-configs",
    permission: "write",
    input: z.object({
      feedback_key: name,
      feedback_config: wireConfig,
      is_lower_score_better: z.boolean().nullish(),
    }),
    async handler(context, input) {
      const [before] = await currentKeys(context, [input.feedback_key]);
      const contract = fromWireConfig(
        input.feedback_key,
        input.feedback_config,
        directionOf(input.is_lower_score_better) ?? before?.direction ?? null,
      );
      if (before?.declaredBy === null && changesMeaning(before, contract)) {
        throw badRequest(
          `Feedback config mismatch: "${contract.key}" is declared otherwise. Update it to change its meaning.`,
        );
      }
      return toWireConfig(context, await setKey(context, contract));
    },
  }),
  endpoint({
    route: "GET /feedback-configs",
    permission: "read",
    input: z.object({
      ...offsetPaging,
      key: listOf(z.string()).optional(),
      name_contains: z.string().default(""),
    }),
    async handler(context, { offset, limit, key, name_contains }) {
      const keys = (await currentKeys(context, key)).filter((one) =>
        one.key.toLowerCase().includes(name_contains.toLowerCase()),
      );
      return keys.slice(offset, offset + limit).map((one) => toWireConfig(context, one));
    },
  }),
  endpoint({
    route: "PATCH /feedback-configs",
    permission: "write",
    input: which.extend({
      feedback_config: wireConfig.nullish(),
      is_lower_score_better: z.boolean().nullish(),
      add_categories: wireCategories.default([]),
      remove_categories: z
        .array(
          z.union([
            z.number(),
            z.string(),
            wireCategories.element.transform(({ label, value }) => label ?? value),
          ]),
        )
        .default([]),
    }),
    async handler(context, input) {
      const before = await getKey(context, input);
      const direction = directionOf(input.is_lower_score_better) ?? before.direction;
      const contract = input.feedback_config
        ? fromWireConfig(before.key, input.feedback_config, direction)
        : { ...keyContract.parse(before), direction };
      const kept =
        contract.categories?.filter(
          ({ label, value }) => !input.remove_categories.some((one) => one === label || one === value),
        ) ?? [];
      const categories = [...kept, ...toCategories(input.add_categories)];
      return toWireConfig(
        context,
        await setKey(context, { ...contract, categories: categories.length > 0 ? categories : null }),
      );
    },
  }),
  endpoint({
    route: "DELETE /feedback-configs",
    permission: "write",
    input: which,
    async handler(context, input) {
      const { key, version } = await getKey(context, input);
      const { db, workspace } = context;
      await db.write((tx) =>
        tx
          .updateTable("scoreKeys")
          .set({ isRetired: 1 })
          .where("workspace", "=", workspace)
          .where("key", "=", key)
          .where("version", "=", version)
          .execute(),
      );
      return new Response(null, { status: 204 });
    },
  }),
];
