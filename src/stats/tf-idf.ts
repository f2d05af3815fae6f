/** Weights by term, with unit length, so that the dot product of two is their cosine. */
export type TermVector = Map<string, number>;

export interface TermDocument {
  tokens: readonly string[];
  /** How many texts it stands for. */
  copies: number;
}

/** Learns how rare each term is, for TF-IDF (Salton and Buckley 1988) with log counts and smoothed idf. */
export function tfIdfWeigher(documents: readonly TermDocument[]): (tokens: readonly string[]) => TermVector {
  const textsWithTerm = new Map<string, number>();
  let texts = 0;
  for (const { tokens, copies } of documents) {
    texts += copies;
    for (const term of new Set(tokens)) addWeight(textsWithTerm, term, copies);
  }
  return (tokens) => {
    const vector: TermVector = new Map();
    for (const term of tokens) addWeight(vector, term, 1);
    let squares = 0;
    for (const [term, count] of vector) {
      const rarity = Math.log((1 + texts) / (1 + (textsWithTerm.get(term) ?? 0))) + 1;
      const weight = (1 + Math.log(count)) * rarity;
      vector.set(term, weight);
      squares += weight ** 2;
    }
    for (const [term, weight] of vector) vector.set(term, weight / Math.sqrt(squares));
    return vector;
  };
}

/** Indexes vectors by term, and returns a function that gives a vector's dot product with each of them. */
export function dotProductsWith(vectors: readonly TermVector[]): (vector: TermVector) => Float64Array {
  const postings = new Map<string, { owners: number[]; weights: number[] }>();
  vectors.forEach((vector, owner) => {
    for (const [term, weight] of vector) {
      const posting = postings.get(term) ?? { owners: [], weights: [] };
      postings.set(term, posting);
      posting.owners.push(owner);
      posting.weights.push(weight);
    }
  });
  return (vector) => {
    const products = new Float64Array(vectors.length);
    for (const [term, weight] of vector) {
      const posting = postings.get(term);
      posting?.owners.forEach((owner, index) => {
        (products[owner] as number) += weight * (posting.weights[index] as number);
      });
    }
    return products;
  };
}

export function addWeight(vector: TermVector, term: string, weight: number): void {
  vector.set(term, (vector.get(term) ?? 0) + weight);
}
