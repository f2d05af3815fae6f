import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

const stamp = "dist/web/.sources";
const sourceFolders = ["src/web", "src/client", "src/lib", "src/stats"];

function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
}

function hashOfSources(): string {
  const hash = createHash("sha256");
  for (const file of ["package-lock.json", "vite.config.ts", ...sourceFolders.flatMap(filesIn)]) {
    hash.update(file).update(readFileSync(file));
  }
  return hash.digest("hex");
}

/** Builds the web app into `dist/web`, unless it was last built from the same sources. */
export function bundleWeb(): void {
  const sources = hashOfSources();
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === sources) return;
  // A process of its own, because under Vitest's NODE_ENV Vite would bundle React's development build.
  execFileSync(process.execPath, ["node_modules/vite/bin/vite.js", "build", "--logLevel", "warn"], {
    env: { ...process.env, NODE_ENV: "production" },
    stdio: ["ignore", 2, 2],
  });
  for (const file of filesIn("dist/web/assets").filter((name) => /\.(js|css)$/.test(name))) {
    writeFileSync(`${file}.gz`, gzipSync(readFileSync(file)));
  }
  writeFileSync(stamp, sources);
}
