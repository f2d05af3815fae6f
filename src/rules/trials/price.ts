/** What a judge will cost, worked out without calling it. */
import { z } from "zod";
import type { Scope } from "../../access/context.ts";
import type { JudgeDefinition } from "../../evaluators/definition.ts";
import type { Version } from "../../evaluators/evaluator.ts";
import { prepareBrief } from "../../evaluators/judge/brief.ts";
import { stringifyJson } from "../../lib/json.ts";
import { MissingPath } from "../../lib/path.ts";
import { nowMicros, week } from "../../lib/time.ts";
import { parseModelName } from "../../models/model-name.ts";
import { costOf } from "../../models/prices.ts";
import type { ModelRequest } from "../../models/request.ts";
import { describeMessage } from "../../prompts/fill.ts";
import type { Run } from "../../runs/tables.ts";
import { addUp } from "../../spend/ledger.ts";
import { readSpend } from "../../spend/report.ts";
import { readSpendSettings } from "../../spend/settings.ts";
import { exampleMean } from "../../stats/scores.ts";
import type { Criteria } from "../selection.ts";
import { subjectsFor } from "./candidates.ts";

const bytesPerToken = 4;
const tokensPerFile = 1000;
/** Until the judge has a record of its own. */
const typicalOutputTokens = 200;

export const filledPrompt = z.object({
  runId: z.string(),
  messages: z.array(z.object({ role: z.string(), text: z.string() })),
  mappingError: z.string().nullable(),
  estimatedUsd: z.number().nullable().describe("Null if the model is unpriced"),
});

type FilledPrompt = z.output<typeof filledPrompt>;

function inputTokensOf({ messages, replySchema }: ModelRequest): number {
  const text = messages.map((message) => describeMessage(message).text).join("") + stringifyJson(replySchema);
  const files = messages.flatMap(({ content }) =>
    typeof content === "string" ? [] : content.filter(({ type }) => type === "file"),
  );
  return Buffer.byteLength(text) / bytesPerToken + files.length * tokensPerFile;
}

export async function fillPrompts(
  scope: Scope,
  version: Version<JudgeDefinition>,
  runs: Run[],
  kind?: Criteria["kind"],
): Promise<FilledPrompt[]> {
  const { model } = version.resolved;
  const [brief, { prices }, spend] = await Promise.all([
    prepareBrief(scope, version),
    readSpendSettings(scope.db.read, scope.workspace),
    version.evaluatorId
      ? readSpend(scope, { evaluatorId: version.evaluatorId, from: nowMicros() - 4 * week })
      : [],
  ]);
  const record = addUp(spend.filter((row) => row.model === model));
  const outputTokens =
    record.outputTokens > 0 ? record.outputTokens / Math.max(record.subjects, 1) : typicalOutputTokens;

  const filled: FilledPrompt[] = [];
  for await (const subjects of subjectsFor(scope, runs, kind, brief.needs)) {
    for (const subject of subjects) {
      try {
        const { request } = brief.requestFor(subject);
        const usage = {
          inputTokens: inputTokensOf(request),
          outputTokens,
          cacheReadTokens: 0,
          cacheWriteTokens: 0,
        };
        const cost = model ? costOf({ ...parseModelName(model), at: nowMicros() }, usage, prices) : null;
        filled.push({
          runId: subject.run.id,
          messages: request.messages.map(describeMessage),
          mappingError: null,
          estimatedUsd: cost && cost.inputUsd + cost.outputUsd,
        });
      } catch (error) {
        if (!(error instanceof MissingPath)) throw error;
        filled.push({ runId: subject.run.id, messages: [], mappingError: error.message, estimatedUsd: null });
      }
    }
  }
  return filled;
}

export const isJudge = (version: Version): version is Version<JudgeDefinition> =>
  version.definition.kind === "judge";

export const priceView = z.object({
  usdPerRun: z.number().nullable().describe("An estimate. 0 for code"),
  whyUnknown: z.string().nullable(),
});

export async function priceOn(
  scope: Scope,
  version: Version | null,
  runs: Run[],
  kind?: Criteria["kind"],
): Promise<z.output<typeof priceView>> {
  if (!version || !isJudge(version)) return { usdPerRun: 0, whyUnknown: null };
  const filled = await fillPrompts(scope, version, runs, kind);
  const usdPerRun = exampleMean(filled.map(({ estimatedUsd }) => estimatedUsd));
  if (usdPerRun !== null) return { usdPerRun, whyUnknown: null };
  const unknown = (whyUnknown: string): z.output<typeof priceView> => ({ usdPerRun: null, whyUnknown });
  if (!version.resolved.model) return unknown("The judge names no model.");
  if (filled.length === 0) return unknown("No run matches yet.");
  if (filled.every(({ mappingError }) => mappingError))
    return unknown(`The mapping fits no recent run: ${filled[0]?.mappingError}.`);
  return unknown(`${version.resolved.model} is unpriced.`);
}
