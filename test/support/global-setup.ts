import { bundleServer } from "../../scripts/bundle.ts";
import { bundleWeb } from "../../scripts/bundle-web.ts";
import { startPostgres } from "./postgres.ts";
import { ensurePython } from "./python.ts";
import { checkReferenceData } from "./reference-data.ts";

export default async function setup() {
  checkReferenceData();
  ensurePython();
  await bundleServer();
  bundleWeb();
  const postgres = await startPostgres({ durable: false });
  process.env.PLUMBLINE_TEST_POSTGRES = postgres.url;
  return postgres.stop;
}
