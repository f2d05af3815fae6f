export interface Progress {
  update(text: string): void;
  end(): void;
}

/** On standard error, and only for work that lasts: one line at a terminal, and now and then a line in a log. */
export function startProgress(): Progress {
  const { stderr } = process;
  const interval = stderr.isTTY ? 200 : 5000;
  const clearLine = "\r\x1b[K";
  let shownAt = performance.now();
  return {
    update(text) {
      if (performance.now() - shownAt < interval) return;
      shownAt = performance.now();
      stderr.write(stderr.isTTY ? clearLine + text : `${text}\n`);
    },
    end() {
      if (stderr.isTTY) stderr.write(clearLine);
    },
  };
}
