import { type ReactNode, useState } from "react";
import { formatCount, formatNumber, pluralize } from "../ui/format.ts";
import { Input } from "../ui/input.tsx";
import { Row, Section } from "../ui/layout.tsx";
import type { ComparedMetric, Comparison } from "./experiment.ts";
import styles from "./experiments.module.css";

export function ExamplesNeeded({ comparison }: { comparison: Comparison }): ReactNode {
  const open = comparison.metrics.filter(
    ({ verdict, detectableDifference }) => verdict === "undecided" && detectableDifference,
  );
  if (open.length === 0) return null;
  return (
    <Section
      title="What would settle it"
      description="Give the smallest change that matters to you, not the one observed. It would then be detected four times in five."
    >
      {open.map((metric) => (
        <Need key={metric.name} metric={metric} />
      ))}
    </Section>
  );
}

function Need({ metric: { name, n, detectableDifference } }: { metric: ComparedMetric }): ReactNode {
  const detectable = detectableDifference as number;
  const [change, setChange] = useState((detectable / 2).toPrecision(1));
  // The change that can be detected shrinks with the square root of the count.
  const needed = Math.ceil(n * (detectable / Number(change)) ** 2);
  return (
    <Row>
      <strong>{name}</strong>
      {pluralize(n, "example")} can detect a change of {formatNumber(detectable)}. A change of
      <Input
        type="number"
        step="any"
        className={styles.amount}
        aria-label={`Smallest change in ${name} that matters`}
        value={change}
        onChange={(event) => setChange(event.target.value)}
      />
      <output>
        {Number.isFinite(needed) &&
          (needed > n ? `needs about ${formatCount(needed - n)} more.` : "needs no more.")}
      </output>
    </Row>
  );
}
