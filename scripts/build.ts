import { rm } from "node:fs/promises";
import { bundleServer } from "./bundle.ts";

await rm("dist", { recursive: true, force: true });
await bundleServer();
