interface Cluster {
  /** The row and column that it has taken over. */
  index: number;
  members: number[];
  size: number;
  similarities: Float64Array;
}

/**
 * Merges items while two clusters' mean similarity is above `threshold` (Sokal and Michener 1958). Following
 * chains of nearest neighbours gives the same clusters as always merging the closest two, in quadratic time.
 * `sizes` says how many copies each item stands for. Overwrites `similarities`.
 */
export function averageLinkage(
  similarities: Float64Array[],
  sizes: readonly number[],
  threshold: number,
): number[][] {
  const open = new Set<Cluster>(
    similarities.map((row, index) => ({
      index,
      members: [index],
      size: sizes[index] ?? 1,
      similarities: row,
    })),
  );
  const finished: number[][] = [];
  const chain: Cluster[] = [];
  while (open.size > 0) {
    const cluster = chain.pop() ?? (open.values().next().value as Cluster);
    const previous = chain.at(-1);
    // Preferring the previous link on a tie keeps the chain from running in a circle.
    let nearest = previous;
    let highest = previous ? (previous.similarities[cluster.index] as number) : threshold;
    for (const other of open) {
      const similarity = cluster.similarities[other.index] as number;
      if (other !== cluster && other !== previous && similarity > highest)
        [nearest, highest] = [other, similarity];
    }
    if (!nearest) {
      open.delete(cluster);
      finished.push(cluster.members);
    } else if (nearest === previous) {
      chain.pop();
      open.delete(cluster);
      absorb(previous, cluster, open);
    } else {
      chain.push(cluster, nearest);
    }
  }
  return finished;
}

function absorb(kept: Cluster, merged: Cluster, open: Set<Cluster>): void {
  const size = kept.size + merged.size;
  for (const other of open) {
    const toKept = kept.similarities[other.index] as number;
    const toMerged = merged.similarities[other.index] as number;
    const mean = (kept.size * toKept + merged.size * toMerged) / size;
    kept.similarities[other.index] = other.similarities[kept.index] = mean;
  }
  kept.members = kept.members.concat(merged.members);
  kept.size = size;
}
