import { RequestError } from "../lib/errors.ts";

const absentFeatures: [RegExp, string][] = [
  [/^\/(v2\/)?(sandboxes|fleet)/, "sandboxes and fleets"],
  [/^\/(v2\/)?(agents|sessions\/resolutions|platform\/hub)/, "agents and skills"],
  [
    /\/insights|^\/platform\/issues|^\/v2\/(ai-search|sql)|\/dashboard$/,
    "insights, issues, AI search and SQL",
  ],
  [/^\/runs\/rules\/decision-models/, "decision models"],
  [/^\/datasets\/[^/]+\/(index|search)/, "dataset indexing and similarity search"],
  [
    /^\/(orgs|bulk-exports|prompt-webhooks|workspaces\/current\/tag)/,
    "organisations, billing, resource tags, bulk exports and prompt webhooks",
  ],
];

/** A 404, which the SDKs do not retry, that names the LangSmith feature where we know it. */
export function unknownRoute(method: string, path: string): RequestError {
  const feature = absentFeatures.find(([pattern]) => pattern.test(path))?.[1];
  return new RequestError(
    404,
    feature ? `Plumbline does not offer LangSmith's ${feature}` : `No route for ${method} ${path}`,
  );
}
