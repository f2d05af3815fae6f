import { type CSSProperties, type ReactNode, useState } from "react";
import { distinct } from "../../../lib/collections.ts";
import { useOperation } from "../../frame/api.ts";
import { formatCost, formatCount, formatPercent } from "../../ui/format.ts";
import { Card, Content, Fact, Facts, Section } from "../../ui/layout.tsx";
import { Notice } from "../../ui/notice.tsx";
import { MeanInterval } from "../../ui/score.tsx";
import { QueryView } from "../../ui/states.tsx";
import shared from "../experiments.module.css";
import { type Matchup, nameIn, type PairwiseReport, titleOf } from "./matchup.ts";
import { Pairs } from "./pairs.tsx";
import styles from "./pairwise.module.css";

const verdicts = { higher: "Wins", lower: "Loses", undecided: "Not enough evidence" };

interface HeatMapProps {
  report: PairwiseReport;
  chosen: Matchup | undefined;
  onChoose: (position: number) => void;
}

/** Only a decided win rate is coloured. */
function HeatMap({ report, chosen, onChoose }: HeatMapProps): ReactNode {
  const { matchups } = report;
  const criteria = distinct(matchups.map(({ criterion }) => criterion));
  const titles = distinct(matchups.map((matchup) => titleOf(report, matchup)));
  function cell(criterion: string, title: string): ReactNode {
    const position = matchups.findIndex(
      (one) => one.criterion === criterion && titleOf(report, one) === title,
    );
    const matchup = matchups[position];
    if (!matchup) return null;
    const { winRate, low, high, n, missing, verdict } = matchup;
    const heat = { "--heat": `${Math.abs((winRate ?? 0.5) - 0.5) * 36}%` } as CSSProperties;
    return (
      <button
        type="button"
        style={heat}
        data-verdict={verdict}
        aria-pressed={matchup === chosen}
        onClick={() => onChoose(position)}
      >
        <MeanInterval stacked mean={winRate} {...{ low, high, n, missing }} format={formatPercent} />
        <span>{verdicts[verdict]}</span>
      </button>
    );
  }
  return (
    <div className={styles.heatMap}>
      <table aria-label="Win rates">
        <thead>
          <tr>
            <th scope="col">Criterion</th>
            {titles.map((title) => (
              <th key={title} scope="col">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {criteria.map((criterion) => (
            <tr key={criterion}>
              <th scope="row">
                <span className={shared.text} title={criterion}>
                  {criterion}
                </span>
              </th>
              {titles.map((title) => (
                <td key={title}>{cell(criterion, title)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Rankings({ report }: { report: PairwiseReport }): ReactNode {
  return (
    <Section
      title="Ranking"
      description="Bradley–Terry strength, centred on 0. A lead of 0.4 wins about 60% of the time."
    >
      <div className={shared.sides}>
        {report.rankings.map(({ criterion, systems, n, reason }) => (
          <Card key={criterion}>
            <Section title={criterion} description={reason}>
              <Facts list>
                {systems?.map(({ system, logStrength, interval }, place) => (
                  <Fact key={system} label={`${place + 1}. ${nameIn(report, system)}`}>
                    <MeanInterval signed mean={logStrength} low={interval?.low} high={interval?.high} n={n} />
                  </Fact>
                ))}
              </Facts>
            </Section>
          </Card>
        ))}
      </div>
    </Section>
  );
}

export function Report({ id }: { id: string }): ReactNode {
  const query = useOperation("pairwise.get", { id }, { refresh: (data) => Boolean(data?.waiting) && 1500 });
  const [position, setPosition] = useState(0);
  return (
    <QueryView query={query}>
      {(report) => {
        const { matchups, rankings, warnings, waiting, pairs, model, spendUsd } = report;
        const chosen = matchups[position];
        const judge = model
          ? `Judged by ${model} for ${spendUsd === null ? "an unknown cost" : formatCost(spendUsd)}. A win needs both orders to agree`
          : "Judged in your own code, in one order";
        return (
          <Content>
            {waiting > 0 && (
              <Notice tone="accent">
                Judged {formatCount(pairs - waiting)} of {formatCount(pairs)} pairs.
              </Notice>
            )}
            {warnings.length > 0 && (
              <Notice tone="warning">
                {warnings.map((warning) => (
                  <p key={warning}>{warning}</p>
                ))}
              </Notice>
            )}
            <Section title="Win rate by criterion" description={`${judge}, and a tie counts as half a win.`}>
              <HeatMap report={report} chosen={chosen} onChoose={setPosition} />
            </Section>
            {rankings.length > 0 && <Rankings report={report} />}
            {chosen && <Pairs key={`${position} ${waiting === 0}`} report={report} matchup={chosen} />}
          </Content>
        );
      }}
    </QueryView>
  );
}
