export interface Snippet {
  value: string;
  label: string;
  shell: string;
  code?: string;
}

const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** How to send a first trace to `project`, by each route. */
export function snippets(origin: string, project: string): [Snippet, ...Snippet[]] {
  const environment = [
    "export LANGSMITH_TRACING=true",
    `export LANGSMITH_ENDPOINT=${origin}`,
    `export LANGSMITH_PROJECT=${quoted(project)}`,
    "export LANGSMITH_API_KEY=YOUR_KEY",
  ].join("\n");
  return [
    {
      value: "python",
      label: "Python",
      shell: `pip install langsmith\n${environment}`,
      code: `from langsmith import traceable

@traceable
def answer(question):
    return f"You asked: {question}"

answer("Where is my order?")`,
    },
    {
      value: "typescript",
      label: "TypeScript",
      shell: `npm install langsmith\n${environment}`,
      code: `import { traceable } from "langsmith/traceable";

const answer = traceable(async (question) => \`You asked: \${question}\`, { name: "answer" });

await answer("Where is my order?");`,
    },
    {
      value: "langchain",
      label: "LangChain",
      shell: `# LangChain and LangGraph need no change to your code.\n${environment}`,
    },
    {
      value: "otel",
      label: "OpenTelemetry",
      shell: [
        `export OTEL_EXPORTER_OTLP_ENDPOINT=${origin}`,
        "export OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf",
        `export OTEL_EXPORTER_OTLP_HEADERS=${quoted(`x-api-key=YOUR_KEY,Langsmith-Project=${encodeURIComponent(project)}`)}`,
      ].join("\n"),
    },
  ];
}
