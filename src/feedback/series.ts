import { groupBy } from "../lib/collections.ts";
import { type FeedbackRow, scoreSources } from "./tables.ts";

/** Scores may be averaged together only if they share all of this. */
export type SeriesOf = Pick<FeedbackRow, "key" | "keyVersion" | "source" | "sourceId" | "sourceName">;

export interface Series<Row> extends SeriesOf {
  /** The key, with what sets it apart in brackets if another series has the bare key. */
  name: string;
  rows: Row[];
}

/** People are one source, however many there are; each evaluator is its own. */
const originOf = ({ source, sourceId }: SeriesOf): string =>
  source === "evaluator" ? `evaluator ${sourceId}` : source;

/** Equal for the scores of one series, wherever they are. */
export const seriesId = (score: SeriesOf): string => `${originOf(score)} ${score.keyVersion} ${score.key}`;

/** Splits scores, so that a judge's are never blended with a person's, nor a key's old meaning with its new one. */
export function splitIntoSeries<Row extends SeriesOf>(rows: Iterable<Row>): Series<Row>[] {
  const series = [...groupBy(rows, seriesId).values()].map((members) => {
    const { key, keyVersion, source, sourceId, sourceName } = members.at(-1) as Row;
    const isEvaluator = source === "evaluator";
    return {
      name: key,
      key,
      keyVersion,
      source,
      sourceId: isEvaluator ? sourceId : null,
      sourceName: isEvaluator ? sourceName : null,
      rows: members,
    };
  });
  series.sort(
    (a, b) =>
      a.key.localeCompare(b.key) ||
      b.keyVersion - a.keyVersion ||
      scoreSources.indexOf(a.source) - scoreSources.indexOf(b.source) ||
      originOf(a).localeCompare(originOf(b)),
  );
  const taken = new Set<string>();
  for (const one of series) {
    const isOutdated = series.some(({ key, keyVersion }) => key === one.key && keyVersion > one.keyVersion);
    const base = isOutdated ? `${one.key} (before change ${one.keyVersion + 1})` : one.key;
    one.name =
      [base, `${base} (${one.sourceName ?? one.source})`].find((name) => !taken.has(name)) ??
      `${base} (${one.sourceId})`;
    taken.add(one.name);
  }
  return series;
}
