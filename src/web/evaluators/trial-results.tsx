import { Link } from "@tanstack/react-router";
import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { distinct, groupBy } from "../../lib/collections.ts";
import { OutcomeBadge } from "../rules/rule-parts.tsx";
import type { Score } from "../traces/run.ts";
import { RunScore } from "../traces/run-parts.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { Preview } from "../ui/common-columns.tsx";
import { formatCost } from "../ui/format.ts";
import { Card, Row, Spacer, Stack } from "../ui/layout.tsx";
import { LongText } from "../ui/long-text.tsx";
import type { TrialResult } from "./evaluator.ts";

type Result = TrialResult & { before?: Score[] };

function Scores({ scores }: { scores: TrialResult["scores"] }): ReactNode {
  return scores.map(({ key, score, value }) => (
    <RunScore key={key} named score={{ key, score, value, failed: false }} />
  ));
}

/** What an evaluator said of past runs, with what it printed. A replay also shows the scores that they had. */
export function TrialResults({ results }: { results: Result[] }): ReactNode {
  if (results.length === 0) return <p className="muted">No run matches.</p>;
  const counts = Array.from(
    groupBy(results, ({ status }) => status),
    ([status, own]) => `${own.length} ${status}`,
  );
  const costs = results.flatMap(({ costUsd }) => costUsd ?? []);
  if (costs.length > 0) counts.push(`cost ${formatCost(costs.reduce((total, cost) => total + cost))}`);

  return (
    <Stack gap={2}>
      <p className="muted">{counts.join(" · ")}</p>
      {results.map(({ run, status, scores, before, reason, log, evaluatorRunId }) => (
        <Card key={run.id}>
          <Stack gap={2}>
            <Row gap={3}>
              {before && (
                <>
                  {before.length > 0 ? <Scores scores={before} /> : <span className="muted">No score</span>}
                  <ArrowRight aria-label="becomes" />
                </>
              )}
              {status === "scored" ? <Scores scores={scores} /> : <OutcomeBadge status={status} />}
              <Spacer />
              {evaluatorRunId && (
                <Link to="/traces/$runId" params={{ runId: evaluatorRunId }} target="_blank">
                  Judge's trace
                </Link>
              )}
              <Link to="/traces/$runId" params={{ runId: run.id }} target="_blank">
                Open run
              </Link>
            </Row>
            <span className="muted truncate">
              <Preview text={run.inputPreview} /> → <Preview text={run.outputPreview} />
            </span>
            {distinct([reason, ...scores.map(({ comment }) => comment)]).map((text) => (
              <LongText key={text} text={text} limit={600} />
            ))}
            {log && <CodeBlock code={log} />}
          </Stack>
        </Card>
      ))}
    </Stack>
  );
}
