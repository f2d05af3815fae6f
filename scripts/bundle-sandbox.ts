import { build } from "esbuild";

/** Bundles what runs inside the sandbox. Each file stands alone, because a child may read no other. */
export async function bundleSandbox(): Promise<void> {
  const files = ["watchdog.ts", "javascript.ts", "python.ts", "python-snapshot.ts", "*.py"];
  await build({
    entryPoints: files.map((file) => `src/sandbox/harness/${file}`),
    outdir: "dist/sandbox",
    outExtension: { ".js": ".mjs" },
    loader: { ".py": "copy" },
    bundle: true,
    format: "esm",
    platform: "node",
  });
}
