import { execFile, execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { ensureProgram } from "./system-packages.ts";

/** A virtual environment that holds `test/python/<name>.txt`, kept between runs. Returns its interpreter. */
export function ensurePython(name = "requirements") {
  const [environment, requirements] = [resolve(`.cache/python-${name}`), `test/python/${name}.txt`];
  const [python, stamp] = [`${environment}/bin/python`, `${environment}/installed.txt`];
  const wanted = readFileSync(requirements, "utf8");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return python;

  console.error(`Installing ${requirements}…`);
  const system = ensureProgram({ command: "python3", debianPackage: "python3-venv" });
  execFileSync(system, ["-m", "venv", environment], { stdio: "inherit" });
  execFileSync(python, ["-m", "pip", "install", "--quiet", "-r", requirements], { stdio: "inherit" });
  writeFileSync(stamp, wanted);
  return python;
}

/** Runs `test/python/<script>` against the server, and parses the last line that it prints as JSON. */
export async function runPython(server, script, { args = [], env = {}, requirements = "requirements" } = {}) {
  const { stdout } = await promisify(execFile)(
    ensurePython(requirements),
    [`test/python/${script}`, ...args],
    {
      env: { PATH: process.env.PATH, ...server.sdkEnvironment, ...env },
      maxBuffer: 256 * 1024 * 1024,
    },
  );
  return JSON.parse(stdout.trim().split("\n").at(-1));
}
