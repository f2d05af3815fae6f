/** The least that code scoring needs: parse each run and call the evaluator in a loop, unconfined, storing nothing. */
import { execFileSync } from "node:child_process";
import { programs } from "../workload/scoring.ts";

const loops = {
  python: [
    "python3",
    "-c",
    `${programs.python}
import json, sys, time
lines = sys.stdin.readlines()
start = time.perf_counter()
passed = sum(perform_eval(json.loads(line))["long"] for line in lines)
print(json.dumps({"passed": passed, "seconds": time.perf_counter() - start}))`,
  ],
  javascript: [
    process.execPath,
    "--eval",
    `${programs.javascript}
const lines = require("node:fs").readFileSync(0, "utf8").split("\\n");
const start = performance.now();
const passed = lines.filter((line) => performEval(JSON.parse(line)).long).length;
console.log(JSON.stringify({ passed, seconds: (performance.now() - start) / 1000 }));`,
  ],
};

export function scoreInLoop(
  language: keyof typeof loops,
  runs: object[],
): { passed: number; seconds: number } {
  const [file = "", ...args] = loops[language];
  return JSON.parse(
    execFileSync(file, args, { input: runs.map((run) => JSON.stringify(run)).join("\n"), encoding: "utf8" }),
  );
}
