import { bundleServer } from "../../scripts/bundle.ts";
import { checkReferenceData } from "./reference-data.ts";

export default async function setup() {
  checkReferenceData();
  await bundleServer();
}
