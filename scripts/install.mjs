// Plain JavaScript, because it runs before anything is installed.
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const stamp = "node_modules/.installed-lockfile";
const lockfile = createHash("sha256").update(readFileSync("package-lock.json")).digest("hex");

if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== lockfile) {
  console.error("Installing dependencies…");
  // Every binary we use ships prebuilt, so no package needs to run a script.
  execSync("npm install --no-save --include=dev --ignore-scripts --no-audit --no-fund", {
    stdio: ["ignore", 2, 2],
  });
  writeFileSync(stamp, lockfile);
}
