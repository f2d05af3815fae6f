import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseJson, stringifyJson } from "../../lib/json.ts";
import { readText } from "../files.ts";
import type { Plan } from "./text.ts";

function editText(name: string, text: string): string {
  const folder = mkdtempSync(join(tmpdir(), "plumbline-"));
  const file = join(folder, name);
  try {
    writeFileSync(file, text);
    // The variable may hold arguments, as in "code --wait".
    const { status } = spawnSync(
      "sh",
      ["-c", `${process.env.VISUAL || process.env.EDITOR || "vi"} "$1"`, "sh", file],
      { stdio: "inherit" },
    );
    if (status !== 0) throw new Error("The editor did not end well. Set EDITOR to one that works.");
    return readText(file);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function editCode(plan: Plan): Plan {
  const { definition } = plan;
  if (definition.kind !== "code") return plan;
  return {
    ...plan,
    definition: {
      ...definition,
      code: editText(definition.language === "python" ? "evaluator.py" : "evaluator.js", definition.code),
    },
  };
}

export const editWhole = (plan: Plan): Plan =>
  parseJson(editText("evaluator.json", stringifyJson(plan, 2))) as Plan;
