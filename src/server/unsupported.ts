import { RequestError } from "../lib/errors.ts";

const absentFeatures: [RegExp, string][] = [
  [/^\/(v2\/)?(sandboxes|fleet)/, "LangSmith's sandboxes and fleets"],
  [/^\/(v2\/)?(agents|sessions\/resolutions|platform\/hub)/, "LangSmith's agents and skills"],
  [
    /\/insights|^\/platform\/issues|^\/v2\/(ai-search|sql)|\/dashboard$/,
    "LangSmith's insights, issues, AI search and SQL",
  ],
  [/^\/runs\/rules\/decision-models/, "LangSmith's decision models"],
  [/^\/datasets\/[^/]+\/(index|search)/, "LangSmith's dataset indexing and similarity search"],
  [
    /^\/(orgs|bulk-exports|prompt-webhooks|workspaces\/current\/tag)/,
    "LangSmith's organisations, billing, resource tags, bulk exports and prompt webhooks",
  ],
  [/^(\/public)?(\/otel\/v1)?\/metrics$/, "OTLP metrics. Set OTEL_METRICS_EXPORTER=none"],
  [
    /^\/public\/media/,
    "Langfuse's media uploads. Set LANGFUSE_MEDIA_UPLOAD_ENABLED=false to keep images in the trace",
  ],
  [
    /^\/public\/(ingestion|scores|v2)/,
    "Langfuse's API, apart from the traces that its SDKs send by OpenTelemetry",
  ],
];

/** A 404, which the SDKs do not retry, that names the feature where we know it. */
export function unknownRoute(method: string, path: string): RequestError {
  const feature = absentFeatures.find(([pattern]) => pattern.test(path))?.[1];
  return new RequestError(
    404,
    feature ? `Plumbline does not offer ${feature}` : `No route for ${method} ${path}`,
  );
}
