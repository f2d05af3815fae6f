import type { ReactNode } from "react";
import { type Input, useOperation } from "../frame/api.ts";
import { Badge } from "../ui/badge.tsx";
import { formatNumber, formatPercent, formatTime, pluralize } from "../ui/format.ts";
import { Fact, Facts, Section, Stack } from "../ui/layout.tsx";
import { MeanInterval } from "../ui/score.tsx";

/** Nothing until people have labelled runs that a judge has scored. */
export function CorrectedRates({ selection }: { selection: Input<"judges.correctedRates"> }): ReactNode {
  const rates = useOperation("judges.correctedRates", selection).data?.rates ?? [];
  if (rates.length === 0) return null;
  return (
    <Section title="Corrected by people">
      {rates.map(({ name, isPassRate, raw, corrected, outside, reason }) => {
        const figure = ({ mean, interval, n }: typeof raw): ReactNode => (
          <MeanInterval
            stacked
            mean={mean}
            low={interval?.low}
            high={interval?.high}
            n={n}
            format={isPassRate ? formatPercent : formatNumber}
          />
        );
        return (
          <Stack key={name} gap={1}>
            <Facts>
              <Fact label={`${name}, by the judge`}>{figure(raw)}</Fact>
              <Fact label={`${name}, corrected`}>
                {corrected ? figure(corrected) : <Badge tone="warning">Not corrected</Badge>}
              </Fact>
            </Facts>
            <p className="muted">
              {reason}
              {corrected &&
                `From ${corrected.isTestHalfOnly ? "the test half of " : ""}the random sample of ${formatTime(corrected.drawnAt)}.`}
              {outside > 0 &&
                ` Both figures leave out ${pluralize(outside, "run")} that it could not have drawn.`}
            </p>
          </Stack>
        );
      })}
    </Section>
  );
}
