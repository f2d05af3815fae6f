/** The code that is proposed: Python on plain dicts and the standard library, returning a key, a score and a comment. */
import { readsField } from "../evaluators/ready-made/python.ts";

const literal = (value: unknown): string => JSON.stringify(value);

const result = (key: string, score: string, comment: string): string =>
  `{"key": ${literal(key)}, "score": ${score}, "comment": ${comment}}`;

const withText = (key: string, path: string, constants: string, body: string): string => `import json
import re

${constants}
${readsField(path)}

def perform_eval(run, example=None):
    text = text_of(run.get("outputs"))
    if text is None:
        return ${result(key, "None", '"There is no output to check."')}
${body}
`;

export const answered = (key: string, path: string): string => String.raw`import json
import re

REFUSALS = r"\b(i (do not|don.t) know|i (cannot|can.t|am unable to|.m unable to|.m not able to) (help|answer|find|assist|provide))\b"
${readsField(path)}

def perform_eval(run, example=None):
    outputs = run.get("outputs") or {}
    if isinstance(outputs, dict) and str(FIELD[0]) not in outputs and any(outputs.values()):
        return ${result(key, "None", '"It returned something, but no answer field to check."')}
    text = (text_of(outputs) or "").strip()
    refusal = re.search(REFUSALS, text, re.IGNORECASE)
    comment = f"It declines: {refusal.group()}" if refusal else "It answers." if text else "The answer is empty or absent."
    return ${result(key, "bool(text) and not refusal", "comment")}
`;

export const avoidsPhrases = (key: string, path: string, phrases: string[]): string =>
  withText(
    key,
    path,
    `PHRASES = ${literal(phrases)}`,
    `    found = [phrase for phrase in PHRASES if phrase.casefold() in text.casefold()]
    return ${result(key, "not found", '"It says: " + ", ".join(found) if found else "It says none of them."')}`,
  ).replace("import re\n", "");

export const brief = (key: string, path: string, words: number): string =>
  withText(
    key,
    path,
    `MOST_WORDS = ${words}`,
    String.raw`    # Chinese and Japanese have no spaces, so each of their characters counts as a word.
    words = len(re.findall(r"[\u3040-\u9fff]|[^\s\u3040-\u9fff]+", text))
    return ${result(key, "words <= MOST_WORDS", 'f"{words} words"')}`,
  );

const pythonTypes: Record<string, string> = {
  string: "str",
  number: "(int, float)",
  boolean: "bool",
  array: "list",
  object: "dict",
};

export const keepsShape = (
  key: string,
  fields: { key: string; type: string }[],
): string => `EXPECTED = {${fields.map((field) => `${literal(field.key)}: ${pythonTypes[field.type]}`).join(", ")}}


def perform_eval(run, example=None):
    outputs = run.get("outputs") or {}
    wrong = [name for name, kind in EXPECTED.items() if not isinstance(outputs.get(name), kind)]
    return ${result(key, "not wrong", '"Absent or of another type: " + ", ".join(wrong) if wrong else "Every field is there."')}
`;

const stepsBelow = `def steps_below(run):
    for child in run.get("child_runs") or []:
        yield child
        yield from steps_below(child)
`;

export const stepsSucceed = (key: string): string => `${stepsBelow}

def perform_eval(run, example=None):
    failed = [step["name"] for step in [run, *steps_below(run)] if step.get("error")]
    return ${result(key, "not failed", '"Failed: " + ", ".join(failed) if failed else "No step failed."')}
`;

export const noRepeatedCalls = (key: string): string => `import json
from collections import Counter


${stepsBelow}

def perform_eval(run, example=None):
    calls = Counter((step["name"], json.dumps(step["inputs"], sort_keys=True)) for step in steps_below(run) if step["run_type"] == "tool")
    if not calls:
        return ${result(key, "None", '"No tool was called."')}
    repeated = sorted({name for (name, _), count in calls.items() if count > 1})
    return ${result(key, "not repeated", '"Called again with the same input: " + ", ".join(repeated) if repeated else "No call was repeated."')}
`;

export const inTime = (key: string, seconds: number): string => `from datetime import datetime

MOST_SECONDS = ${seconds}


def perform_eval(run, example=None):
    seconds = (datetime.fromisoformat(run["end_time"]) - datetime.fromisoformat(run["start_time"])).total_seconds()
    return ${result(key, "seconds <= MOST_SECONDS", 'f"{seconds:.2f} s"')}
`;
