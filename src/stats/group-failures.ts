import { tokenize } from "../lib/tokenize.ts";
import { averageLinkage } from "./average-linkage.ts";
import { seededRandom } from "./random.ts";
import { addWeight, dotProductsWith, type TermDocument, type TermVector, tfIdfWeigher } from "./tf-idf.ts";

/** Every number here is an index into the texts given. */
export interface FailureGroup {
  members: number[];
  /** The most central text, which names the group. */
  central: number;
}

export interface FailureGroups {
  /** Largest first. */
  groups: FailureGroup[];
  /** Texts with no words. */
  empty: number[];
  /** Texts outside the sample that are close to none of its groups. */
  ungrouped: number[];
}

interface Wording extends TermDocument {
  texts: number[];
}

interface Cluster {
  wordings: Wording[];
  central: number;
  /** Its dot product with a text is that text's mean similarity to the members. */
  centroid: TermVector;
}

/** A cosine distance of 0.8: a starting value, not a tuned one. */
const leastSimilarity = 0.2;
/** Clustering is quadratic, so further wordings join the nearest group afterwards. */
const sampleSize = 1500;

/** Groups error messages or review notes by shared words. It does not match meaning, or cross languages. */
export function groupFailures(texts: readonly string[]): FailureGroups {
  const { wordings, empty } = distinctWordings(texts);
  const weigh = tfIdfWeigher(wordings);
  const sample = wordings.slice(0, sampleSize);
  const vectors = sample.map(({ tokens }) => weigh(tokens));
  const sizes = sample.map(({ copies }) => copies);
  const clusters = averageLinkage(vectors.map(dotProductsWith(vectors)), sizes, leastSimilarity).map(
    (members) =>
      describeCluster(
        members.map((member) => sample[member] as Wording),
        members.map((member) => vectors[member] as TermVector),
      ),
  );

  const similarityToClusters = dotProductsWith(clusters.map(({ centroid }) => centroid));
  const strays: Wording[] = [];
  for (const wording of wordings.slice(sampleSize)) {
    const nearest = clusters[indexOfHighest(similarityToClusters(weigh(wording.tokens)), leastSimilarity)];
    (nearest?.wordings ?? strays).push(wording);
  }
  const groups = clusters.map((cluster) => ({
    members: textsOf(cluster.wordings),
    central: cluster.central,
  }));
  groups.sort(
    (first, second) => second.members.length - first.members.length || first.central - second.central,
  );
  return { groups, empty, ungrouped: textsOf(strays) };
}

/** Messages that differ only in an id or a duration are the same failure. */
export function failureTokens(text: string): string[] {
  return tokenize(text.normalize("NFKC").replace(/\p{Nd}+/gu, "0"));
}

/** The commonest first, and otherwise in a seeded random order, so that any prefix is a fair sample. */
function distinctWordings(texts: readonly string[]): { wordings: Wording[]; empty: number[] } {
  const random = seededRandom(1);
  const byWords = new Map<string, Wording & { order: number }>();
  const empty: number[] = [];
  for (const [index, text] of texts.entries()) {
    const tokens = failureTokens(text);
    if (tokens.length === 0) {
      empty.push(index);
      continue;
    }
    const words = tokens.join(" ");
    const wording = byWords.get(words) ?? { tokens, copies: 0, texts: [], order: random() };
    wording.copies = wording.texts.push(index);
    byWords.set(words, wording);
  }
  return { wordings: [...byWords.values()].sort((a, b) => b.copies - a.copies || a.order - b.order), empty };
}

function describeCluster(wordings: Wording[], vectors: TermVector[]): Cluster {
  const size = wordings.reduce((sum, { copies }) => sum + copies, 0);
  const centroid: TermVector = new Map();
  wordings.forEach(({ copies }, index) => {
    for (const [term, weight] of vectors[index] ?? []) addWeight(centroid, term, (weight * copies) / size);
  });
  const central = wordings[indexOfHighest(dotProductsWith(vectors)(centroid), 0)] as Wording;
  return { wordings, central: central.texts[0] as number, centroid };
}

/** -1 if no value is above the floor. */
function indexOfHighest(values: Float64Array, floor: number): number {
  let best = -1;
  for (let index = 0, highest = floor; index < values.length; index++) {
    if ((values[index] as number) > highest) [best, highest] = [index, values[index] as number];
  }
  return best;
}

function textsOf(wordings: readonly Wording[]): number[] {
  return wordings.flatMap(({ texts }) => texts).sort((first, second) => first - second);
}
