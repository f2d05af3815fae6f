import { execFile } from "node:child_process";
import { rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { builtFile } from "../../lib/built-file.ts";
import { messageOf } from "../../lib/errors.ts";
import { Pool } from "../pool.ts";
import { requestLine } from "../protocol.ts";
import { writeWholeFile } from "../whole-file.ts";
import { bubblewrapCommand } from "./bubblewrap.ts";
import { scientificPackages } from "./imports.ts";
import {
  environmentDirectory,
  type Installation,
  installationFile,
  readInstallation,
} from "./installation.ts";

const trialLimits = { timeLimitMs: 120_000, memoryLimitMb: 1024 };

/**
 * Installs the packages from pip's index and proves that they load in the sandbox. An installation that works
 * is kept as it is, because evaluator versions record its package versions. Throws a message for the user.
 */
export async function installScientificPackages(
  cacheDirectory: string,
  report: (message: string) => void,
): Promise<void> {
  if (process.platform !== "linux") {
    throw new Error("The scientific packages are confined by bubblewrap, which needs Linux.");
  }
  const directory = resolve(cacheDirectory);
  const installation = (await readInstallation(directory)) ?? (await install(directory, report));
  report("Loading the packages in the sandbox…");
  await tryOut(directory, installation);
  await writeWholeFile(installationFile(directory), JSON.stringify(installation));
  const versions = Object.entries(installation.versions).map(([name, version]) => `${name} ${version}`);
  report(`Ready: ${versions.join(", ")}`);
}

async function install(cacheDirectory: string, report: (message: string) => void): Promise<Installation> {
  const environment = environmentDirectory(cacheDirectory);
  const python = join(environment, "bin", "python");
  const names = Object.values(scientificPackages);
  await run("bwrap", ["--version"], "Install bubblewrap (on Debian: apt-get install bubblewrap).");
  const needsPython =
    "Install Python 3.11 or later as python3, with venv (on Debian: apt-get install python3-venv).";
  await run("python3", ["-c", "import sys; assert sys.version_info >= (3, 11), sys.version"], needsPython);
  await rm(environment, { recursive: true, force: true });
  await run("python3", ["-m", "venv", environment], needsPython);
  report(`Installing ${names.join(", ")}…`);
  // The sandbox has no time zone files but tzdata's.
  const pip = ["-m", "pip", "install", "--quiet", "--only-binary", ":all:", ...names, "tzdata"];
  await run(python, pip, "pip could not install the packages.");
  const survey = ["-I", builtFile("sandbox/survey.py"), ...names];
  return JSON.parse(await run(python, survey, "Python's libraries could not be listed."));
}

async function run(file: string, args: string[], advice: string): Promise<string> {
  try {
    return (await promisify(execFile)(file, args)).stdout;
  } catch (error) {
    throw new Error(`${advice}\n${messageOf(error)}`);
  }
}

async function tryOut(cacheDirectory: string, installation: Installation): Promise<void> {
  const pool = new Pool(1, trialLimits, () => ({
    command: async () => bubblewrapCommand(cacheDirectory, installation, trialLimits.memoryLimitMb),
    versions: async () => installation.versions,
  }));
  const code = `import ${Object.keys(scientificPackages).join(", ")}\ndef trial(): pass`;
  const result = await pool.run({ id: "trial", language: "python", code }, requestLine(["trial"], []));
  await pool.close();
  if (result.ok) return;
  const advice =
    result.fault === "infrastructure"
      ? "bubblewrap must be allowed to create user namespaces."
      : `Delete ${environmentDirectory(cacheDirectory)} and try again.`;
  throw new Error(`The packages do not load in the sandbox. ${advice}\n${result.reason}`);
}
