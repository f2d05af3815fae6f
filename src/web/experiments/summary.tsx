import type { ReactNode } from "react";
import { asObject, stringifyJson } from "../../lib/json.ts";
import { formatCost, formatCount } from "../ui/format.ts";
import { Card, Content, Fact, Facts, Section, Stack } from "../ui/layout.tsx";
import { Time } from "../ui/time.tsx";
import { Differences } from "./differences.tsx";
import { ExamplesNeeded } from "./examples-needed.tsx";
import { type Experiment, formatSeconds, type Lineup } from "./experiment.ts";
import styles from "./experiments.module.css";
import { Mean, Median, Progress } from "./parts.tsx";
import { Warnings } from "./warnings.tsx";

export function Summary(lineup: Lineup): ReactNode {
  const { experiments, comparison } = lineup;
  return (
    <Content>
      <Warnings {...lineup} />
      {comparison && <Differences comparison={comparison} />}
      {comparison && <ExamplesNeeded comparison={comparison} />}
      <div className={styles.sides}>
        {experiments.map((experiment) => (
          <About key={experiment.id} experiment={experiment} />
        ))}
      </div>
    </Content>
  );
}

function About({ experiment }: { experiment: Experiment }): ReactNode {
  const { name, metrics, latencySeconds, costUsd, repetitions, datasetVersion, createdAt } = experiment;
  return (
    <Card>
      <Section title={name} actions={<Progress {...experiment} />}>
        <Stack>
          <Facts>
            {metrics.map((metric) => (
              <Fact key={metric.name} label={metric.name}>
                <Mean stacked metric={metric} />
              </Fact>
            ))}
            <Fact label="Median latency">
              <Median amount={latencySeconds} format={formatSeconds} />
            </Fact>
            <Fact label="Median cost">
              <Median amount={costUsd} format={formatCost} />
            </Fact>
          </Facts>
          <Facts list>
            <Fact label="Started">
              <Time value={createdAt} />
            </Fact>
            <Fact label="Dataset version">
              <Time value={datasetVersion} />
            </Fact>
            <Fact label="Repetitions">{formatCount(repetitions)}</Fact>
            {Object.entries(asObject(experiment.metadata))
              .filter(([key]) => key !== "dataset_version")
              .map(([key, value]) => (
                <Fact key={key} label={key}>
                  <code className={styles.text}>
                    {typeof value === "string" ? value : stringifyJson(value)}
                  </code>
                </Fact>
              ))}
          </Facts>
        </Stack>
      </Section>
    </Card>
  );
}
