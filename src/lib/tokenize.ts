const separator = 1;
const letterOrDigit = 2;
const cjk = 3;
const combiningMark = 4;

// Each code point's kind, filled in when first met. On text that is not all ASCII, a scan over this table is
// three times as fast as a Unicode regular expression.
const kinds = new Uint8Array(0x110000);

/**
 * The words of a text, in order, in NFKC and lower case. Chinese, Japanese and Korean runs give overlapping
 * pairs of characters instead, which needs no dictionary (Nie et al. 2000); a run of one gives itself.
 */
export function tokenize(source: string): string[] {
  const text = source.normalize("NFKC").toLowerCase();
  const tokens: string[] = [];
  let runStart = 0;
  let runKind = separator;
  for (let index = 0; index <= text.length; index++) {
    const codePoint = index < text.length ? (text.codePointAt(index) as number) : 0;
    let kind = kinds[codePoint] || learnKind(codePoint);
    // Hindi and Thai write vowels as marks, so a mark continues a word. It never starts one.
    if (kind === combiningMark) kind = runKind === letterOrDigit ? letterOrDigit : separator;
    if (kind !== runKind) {
      const isToken = runKind === letterOrDigit || (runKind === cjk && index - runStart === 1);
      if (isToken) tokens.push(text.slice(runStart, index));
      runStart = index;
      runKind = kind;
    } else if (kind === cjk) {
      tokens.push(text.slice(index - 1, index + 1));
    }
    if (codePoint > 0xffff) index++;
  }
  return tokens;
}

function learnKind(codePoint: number): number {
  const character = String.fromCodePoint(codePoint);
  let kind = separator;
  if (/[\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af]/.test(character)) kind = cjk;
  else if (/[\p{L}\p{N}]/u.test(character)) kind = letterOrDigit;
  else if (/\p{M}/u.test(character)) kind = combiningMark;
  kinds[codePoint] = kind;
  return kind;
}
