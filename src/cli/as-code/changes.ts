/** What must be done to make the server match the files. */
import { isDeepStrictEqual } from "node:util";
import type { Client, InputOf } from "../../client/client.ts";
import { messageOf } from "../../lib/errors.ts";
import { type JsonObject, stringifyJson } from "../../lib/json.ts";
import type { Definition } from "../evaluator-definition.ts";
import { diffText } from "../evaluator-text.ts";
import { type EvaluatorState, type RuleState, ruleDefaults, type State } from "./state.ts";

export interface Change {
  summary: string;
  detail?: string;
  make(): Promise<unknown>;
}

/** By id, so that a file can rename; else by name, so that files from one server apply to another. */
function pairUp<Item extends { id?: string; name: string }>(
  wanted: Item[],
  present: Item[],
): [Item, Item | undefined][] {
  const left = new Set(present);
  const take = (isIt: (other: Item) => boolean): Item | undefined => {
    const found = [...left].find(isIt);
    if (found) left.delete(found);
    return found;
  };
  // A copied file has the original's id under a new name.
  const exact = wanted.map((one) => take(({ id, name }) => id === one.id && name === one.name));
  const byId = wanted.map((one, index) => exact[index] ?? take(({ id }) => id === one.id));
  return wanted.map((one, index) => [one, byId[index] ?? take(({ name }) => name === one.name)]);
}

function planRules(
  client: Client,
  wanted: RuleState[],
  present: RuleState[],
  evaluator: () => string | undefined,
): Change[] {
  const isMoved = (rule: RuleState, old: RuleState): boolean =>
    ["project", "dataset", "kind"].some(
      (field) => (rule[field] ?? ruleDefaults[field]) !== (old[field] ?? ruleDefaults[field]),
    );
  const pairs = pairUp(wanted, present).map(
    ([rule, old]) => [rule, old && !isMoved(rule, old) ? old : undefined] as const,
  );
  const detachments = present
    .filter((old) => !pairs.some(([, kept]) => kept === old))
    .map(
      ({ id, name }): Change => ({
        summary: `detach the rule "${name}"`,
        make: () => client.rules.detach({ rule: id as string }),
      }),
    );

  const saves = pairs.flatMap(([{ id: _, ...rule }, old]): Change | [] => {
    const unknown = Object.keys(rule).find(
      (field) => !(field in ruleDefaults) && !["name", "project", "dataset", "samplingRate"].includes(field),
    );
    if (unknown) throw new Error(`The rule "${rule.name}" has an unknown field "${unknown}"`);
    if (typeof rule.samplingRate !== "number")
      throw new Error(`The rule "${rule.name}" must state its samplingRate`);
    if (!old) {
      const make = (): Promise<unknown> =>
        client.rules.create({ ...rule, evaluator: evaluator() } as InputOf<Client["rules"]["create"]>);
      return { summary: `create the rule "${rule.name}"`, detail: stringifyJson(rule), make };
    }
    const before: JsonObject = { ...ruleDefaults, ...old };
    const changed = Object.entries({ ...ruleDefaults, ...rule }).filter(
      ([field, value]) => !isDeepStrictEqual(value, before[field]),
    );
    if (changed.length === 0) return [];
    return {
      summary: `change the rule "${old.name}"`,
      detail: changed
        .map(([field, value]) => `${field}: ${stringifyJson(before[field])} → ${stringifyJson(value)}`)
        .join("\n"),
      make: () => client.rules.update({ ...Object.fromEntries(changed), rule: old.id as string }),
    };
  });
  return [...detachments, ...saves];
}

function textOf({ name, description, definition: { code, ...settings } }: EvaluatorState): string {
  return `${stringifyJson({ name, description: description ?? null, ...settings }, 2)}\n${String(code ?? "").replaceAll("\r\n", "\n")}`;
}

async function planEvaluator(
  client: Client,
  given: EvaluatorState,
  old: EvaluatorState | undefined,
): Promise<{ own: Change[]; rules: Change[] }> {
  const { name, description = null } = given;
  let id = old?.id;
  const rules = planRules(client, given.rules, old?.rules ?? [], () => id);
  if (old && textOf(old) === textOf(given)) return { own: [], rules };
  // The server fills in defaults, and refuses a bad definition before anything is changed.
  const { definition } = await client.evaluators
    .check({ name, definition: given.definition as Definition })
    .catch((error: unknown) => {
      throw new Error(`The evaluator "${name}": ${messageOf(error)}`);
    });
  const text = textOf({ ...given, definition });
  if (old && textOf(old) === text) return { own: [], rules };
  const fields = { name, description, definition };
  const change: Change = old
    ? {
        summary: `make a new version of "${old.name}"`,
        detail: diffText(["server", textOf(old)], ["file", text]),
        make: () => client.evaluators.update({ ...fields, evaluator: old.id as string }),
      }
    : {
        summary: `create the evaluator "${name}"`,
        make: async () => ({ id } = await client.evaluators.create(fields)),
      };
  return { own: [change], rules };
}

/** A mistyped name must not leave the changes half made. */
async function checkSources(client: Client, rules: RuleState[]): Promise<void> {
  for (const { name, project, dataset } of rules) {
    await (dataset
      ? client.datasets.get({ dataset: String(dataset) })
      : client.projects.get({ project: project as string })
    ).catch((error: unknown) => {
      throw new Error(`The rule "${name}": ${messageOf(error)}`);
    });
  }
}

/** An evaluator that has no file is left alone. Evaluators come first, since a rule may fall back on any of them. */
export async function planChanges(
  client: Client,
  files: Pick<State, "evaluators"> & Partial<State>,
  server: State,
): Promise<Change[]> {
  await checkSources(client, [
    ...files.evaluators.flatMap(({ rules }) => rules),
    ...(files.workspace?.rules ?? []),
  ]);
  const plans = [];
  for (const [given, old] of pairUp(files.evaluators, server.evaluators))
    plans.push(await planEvaluator(client, given, old));
  const changes = [...plans.flatMap(({ own }) => own), ...plans.flatMap(({ rules }) => rules)];
  if (!files.workspace) return changes;
  const { defaultWeeklyCapUsd: weeklyCapUsd, rules } = files.workspace;
  if (weeklyCapUsd !== server.workspace.defaultWeeklyCapUsd) {
    changes.unshift({
      summary: `set the default weekly cap to ${weeklyCapUsd ?? "none"}`,
      make: () => client.spend.setDefaultCap({ weeklyCapUsd }),
    });
  }
  return [...changes, ...planRules(client, rules, server.workspace.rules, () => undefined)];
}
