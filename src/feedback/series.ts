import { groupBy } from "../lib/collections.ts";
import { type FeedbackRow, scoreSources } from "./tables.ts";

/** Scores may be averaged together only if they share all of this. */
export type SeriesOf = Pick<FeedbackRow, "key" | "source" | "sourceId" | "sourceName">;

export interface Series<Row> extends SeriesOf {
  /** The key, followed by the source in brackets if another source has the bare key. */
  name: string;
  rows: Row[];
}

/** People are one source, however many there are; each evaluator is its own. */
const originOf = ({ source, sourceId }: SeriesOf): string =>
  source === "evaluator" ? `evaluator ${sourceId}` : source;

/** Splits scores by key and source, so that a judge's scores and a person's are never blended. */
export function splitIntoSeries<Row extends SeriesOf>(rows: Iterable<Row>): Series<Row>[] {
  const series = [...groupBy(rows, (row) => `${originOf(row)} ${row.key}`).values()].map((members) => {
    const { key, source, sourceId, sourceName } = members.at(-1) as Row;
    const isEvaluator = source === "evaluator";
    return {
      name: key,
      key,
      source,
      sourceId: isEvaluator ? sourceId : null,
      sourceName: isEvaluator ? sourceName : null,
      rows: members,
    };
  });
  series.sort(
    (a, b) =>
      a.key.localeCompare(b.key) ||
      scoreSources.indexOf(a.source) - scoreSources.indexOf(b.source) ||
      originOf(a).localeCompare(originOf(b)),
  );
  const taken = new Set<string>();
  for (const one of series) {
    if (taken.has(one.name)) one.name = `${one.key} (${one.sourceName ?? one.source})`;
    if (taken.has(one.name)) one.name = `${one.key} (${one.sourceId})`;
    taken.add(one.name);
  }
  return series;
}
