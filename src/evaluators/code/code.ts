import { invalid } from "../../lib/errors.ts";
import { stringifyJson } from "../../lib/json.ts";
import type { Program } from "../../sandbox/sandbox.ts";
import type { CodeDefinition } from "../definition.ts";
import type { EvaluatorKind } from "../evaluator.ts";
import { failed } from "../outcome.ts";
import { exampleArgument, runArgument, threadField } from "./arguments.ts";
import { readResult } from "./read-result.ts";

/** Appended, so that line numbers hold: it makes `evaluate(ctx)` one more entry point. */
const contextAdapters = {
  python: `
if "evaluate" in globals():
    def _evaluate_in_context(run, example, thread):
        import types
        return evaluate(types.SimpleNamespace(run=run, example=example, **thread))
`,
  javascript: `
;var _evaluate_in_context = typeof evaluate === "function" && ((run, example, thread) => evaluate({ run, example, ...thread }));
`,
};

const takesContext = ({ code }: CodeDefinition): boolean =>
  /^(?:export\s+)?(?:async\s+)?(?:def|function|const|let|var)\s+evaluate\s*(?:\(\s*(?:ctx|context)\b|=)/m.test(
    code,
  ) && !/perform_?eval/i.test(code);

function programOf(id: string, definition: CodeDefinition): [Program, { entryPoints?: string[] }] {
  const { language, code } = definition;
  if (!takesContext(definition)) return [{ id, language, code }, {}];
  return [
    { id, language, code: code + contextAdapters[language] },
    { entryPoints: ["_evaluate_in_context"] },
  ];
}

export const code: EvaluatorKind<CodeDefinition> = {
  resolve: async ({ sandbox }, { language, code }) => ({
    keys: [],
    runtime: await sandbox.runtimeVersions({ id: "", language, code }),
  }),

  async check({ sandbox }, { id, definition }) {
    const problem = await sandbox.check(...programOf(id, definition));
    if (problem) throw invalid(`The code does not load: ${problem}`);
  },

  async open({ sandbox }, { id, definition, resolved }) {
    const [program, options] = programOf(id, definition);
    const mentions = (word: string): boolean => definition.code.includes(word);
    const withMetadata = mentions("metadata");
    return {
      needs: {
        trace: mentions("child_runs"),
        attachments: mentions("attachments"),
        scores: mentions("feedback_stats"),
      },
      async evaluate(subject) {
        const { example, exampleAttachments } = subject;
        const args: unknown[] = [
          runArgument(subject, withMetadata),
          example && exampleArgument(example, exampleAttachments),
        ];
        if (options.entryPoints) args.push(threadField(definition.threadView ?? "thread", subject));
        // Without an example the argument is left out, so that its default applies.
        else if (!example) args.pop();
        const result = await sandbox.call(
          program,
          args.map((arg) => stringifyJson(arg)),
          options,
        );
        if (result.ok) return { ...readResult(result.value, resolved.name), log: result.printed };
        return {
          ...failed(result.fault, result.reason),
          log: [result.printed, result.traceback].filter(Boolean).join("\n"),
        };
      },
    };
  },
};
