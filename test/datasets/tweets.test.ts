import { execFile } from "node:child_process";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { afterAll, describe, expect, test } from "vitest";
import { startFakeProvider } from "../support/fake-provider.ts";
import { ensurePython } from "../support/python.ts";
import { useServer } from "../support/server.ts";

/** Under the plain prompt, three films get an actor and two a prize that their plots do not have. */
function write(instruction, title) {
  if (instruction.includes("hook")) return `What would you do? ${title}. #film`;
  const invented = /Salt|Winter|Eel/.test(title)
    ? " Starring a legend."
    : /Second|Forty/.test(title)
      ? " It won gold."
      : "";
  return `See ${title}.${invented}`;
}

function judge(instruction, tweet) {
  if (instruction.includes("hashtag"))
    return { reasoning: "Counted the hashtags.", passes: tweet.includes("#") };
  if (instruction.includes("want to see"))
    return { reasoning: "Read it as a viewer.", passes: !tweet.includes("Eel") };
  if (tweet.includes("Starring")) return { reasoning: "Names an invented actor.", passes: false };
  if (tweet.includes("gold")) return { reasoning: "Claims some festival prize.", passes: false };
  return { reasoning: "All of it is in the plot.", passes: true };
}

const provider = await startFakeProvider({
  reply({ messages: [{ text: instruction }, { text: material }] }) {
    if (instruction.startsWith("Write")) return write(instruction, /Title: (.*)/.exec(material)[1]);
    if (instruction.startsWith("Is this true"))
      return JSON.stringify(judge(instruction, /Tweet: (.*)/.exec(material)[1]));
    return JSON.stringify({
      reasoning: "It has a hook.",
      winner: /#film.*<response_B>/s.test(material) ? "A" : "B",
    });
  },
});
afterAll(() => provider.close());

describe.each([
  ["the current SDK", "integrations"],
  ["langsmith 0.1.52", "old-sdk"],
])("the tweet study on %s", (_, requirements) => {
  const server = useServer({ env: provider.env });

  test("finds the better prompt, the kinds of failure and the cost", { timeout: 300_000 }, async () => {
    const PATH = [server.commandDirectory(), dirname(ensurePython(requirements)), process.env.PATH].join(":");
    // The old SDK knows only the old names.
    const oldNames = { LANGCHAIN_ENDPOINT: server.url, LANGCHAIN_API_KEY: server.apiKey };
    const env = { PATH, ...provider.env, ...server.sdkEnvironment, ...oldNames };
    const callsBefore = provider.requests.length;
    const { stdout } = await promisify(execFile)("examples/tweets/run.sh", { env });
    expect(provider.requests.length - callsBefore).toBe(120);
    expect(stdout).toMatch(/12\/0\/0 .* wins/);
    expect(stdout).toMatch(
      /5 runs failed on facts, 0 of them in no group.*\n3 .*invented actor\.\n2 .*festival prize/s,
    );

    const { experiments } = await server.client.experiments.list({ query: "order by facts asc" });
    const [plain, guided] = experiments;
    const { metrics } = await server.client.experiments.compare({ baseline: plain.id, candidate: guided.id });
    expect(metrics).toMatchObject([
      { key: "appeal", n: 12, difference: 0, verdict: "undecided" },
      { key: "facts", n: 12, difference: expect.closeTo(5 / 12), verdict: "undecided" },
      { key: "structure", n: 12, difference: 1, verdict: "higher" },
    ]);
    expect(plain.costUsd.mean).toBeGreaterThan(0);
    expect(guided.costUsd.mean).toBeGreaterThan(plain.costUsd.mean);
  });
});
