import type { ReactNode } from "react";
import type { Output } from "../frame/api.ts";
import { Badge } from "../ui/badge.tsx";
import { formatCount, formatNumber, formatPercent, pluralize } from "../ui/format.ts";
import { Fact, Facts, Row, Stack } from "../ui/layout.tsx";
import { MeanInterval } from "../ui/score.tsx";
import styles from "./review.module.css";

type Measurement = Output<"judges.tryDraft">["saved"];

export function Figures({ n, disputed, figures, reason }: Measurement): ReactNode {
  const leftOut = disputed > 0 && (
    <p className="muted">Left out, because their reviewers are evenly split: {pluralize(disputed, "run")}.</p>
  );
  if (!figures)
    return (
      <Stack gap={2}>
        <Row>
          <Badge tone="warning">Not measured</Badge>
          <span className="muted">{reason}</span>
        </Row>
        {leftOut}
      </Stack>
    );
  const { agreement, agreementInterval, kappa, quadraticKappa, spearman, isRough } = figures;
  const kappas = Object.entries({ Kappa: kappa, "Weighted kappa": quadraticKappa });
  return (
    <Stack gap={2}>
      <Facts>
        <Fact label="Agreement">
          <MeanInterval
            stacked
            mean={agreement}
            low={agreementInterval?.low}
            high={agreementInterval?.high}
            n={n}
            format={formatPercent}
          />
        </Fact>
        {kappas.map(
          ([name, one]) =>
            one && (
              <Fact key={name} label={name}>
                <MeanInterval
                  stacked
                  mean={one.value}
                  low={one.interval?.low}
                  high={one.interval?.high}
                  n={n}
                />
              </Fact>
            ),
        )}
        {spearman !== undefined && <Fact label="Spearman">{formatNumber(spearman)}</Fact>}
      </Facts>
      <p className="muted">
        {kappa.reason ?? (isRough && "With fewer than 50 runs, kappa's interval is rough.")}
      </p>
      {leftOut}
    </Stack>
  );
}

export function Matrix({
  labels,
  cells,
  onOpen,
}: Measurement & { onOpen?: (runIds: string[]) => void }): ReactNode {
  if (cells.flat(2).length === 0) return null;
  return (
    <table className={styles.matrix} aria-label="Confusion matrix">
      <thead>
        <tr>
          <td />
          {labels.map((label) => (
            <th key={label} scope="col">
              Judge: {label}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {labels.map((human, row) => (
          <tr key={human}>
            <th scope="row">People: {human}</th>
            {labels.map((judge, column) => {
              const runIds = cells[row]?.[column] ?? [];
              return (
                <td key={judge} data-agrees={row === column || undefined}>
                  <button
                    type="button"
                    disabled={!onOpen || runIds.length === 0}
                    aria-label={`People ${human}, judge ${judge}: ${pluralize(runIds.length, "run")}`}
                    onClick={() => onOpen?.(runIds)}
                  >
                    {formatCount(runIds.length)}
                  </button>
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function BetweenReviewers({ pairs }: { pairs: Output<"judges.report">["reviewers"] }): ReactNode {
  return pairs.map((pair) => (
    <Stack key={pair.names.join()} gap={2}>
      <strong>{pair.names.join(" and ")}</strong>
      <Figures {...pair} />
    </Stack>
  ));
}
