/** Prose that compresses and indexes as language does: made-up words, whose frequencies follow Zipf's law. */
import { seededRandom } from "../../src/stats/random.ts";

const vocabularySize = 30_000;
const syllables =
  "ta ne ri so lu ka mi do the an er in st ou ch pre ion al ve or wi ing be ly co de fa gu ho ja".split(" ");

function wordOfRank(rank: number): string {
  let word = "";
  for (let rest = rank; rest > 0; rest = Math.floor(rest / syllables.length))
    word += syllables[rest % syllables.length];
  return word;
}

const vocabulary = Array.from({ length: vocabularySize }, (_, rank) => wordOfRank(rank));

export function prose(random: () => number, length: number): string {
  const words: string[] = [];
  for (let written = 0; written < length; ) {
    const word = `${vocabulary[Math.floor(vocabularySize ** random())]}${random() < 0.08 ? "." : ""}`;
    written += word.length + 1;
    words.push(word);
  }
  return words.join(" ");
}

export const systemPrompt = prose(seededRandom(0), 500);
