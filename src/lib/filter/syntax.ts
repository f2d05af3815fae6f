import { createToken, EmbeddedActionsParser, EOF, type IToken, Lexer } from "chevrotain";
import { limits } from "../limits.ts";
import { filterError } from "./filter.ts";

export interface Call {
  type: "call";
  name: string;
  operands: Operand[];
  position: number;
}

export type Operand =
  | Call
  | { type: "word" | "string" | "number"; text: string; position: number }
  | { type: "list"; operands: Operand[]; position: number };

export const Space = createToken({ name: "space", pattern: /\s+/, group: Lexer.SKIPPED });
const Word = createToken({ name: "word", pattern: /[A-Za-z_][\w.]*/ });
export const Text = createToken({ name: "string", pattern: /"(?:[^"\\]|\\[\s\S])*"|'(?:[^'\\]|\\[\s\S])*'/ });
export const Numeral = createToken({ name: "number", pattern: /[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?/ });
export const Open = createToken({ name: "(", pattern: "(" });
export const Close = createToken({ name: ")", pattern: ")" });
const OpenList = createToken({ name: "[", pattern: "[" });
const CloseList = createToken({ name: "]", pattern: "]" });
export const Comma = createToken({ name: ",", pattern: "," });
const vocabulary = [Space, Word, Text, Numeral, Open, Close, OpenList, CloseList, Comma];

const found = (token: IToken | undefined): string =>
  !token || token.tokenType === EOF ? "the end of the filter" : token.image.slice(0, 40);

class Parser extends EmbeddedActionsParser {
  constructor() {
    super(vocabulary, {
      errorMessageProvider: {
        buildMismatchTokenMessage: ({ expected, actual }) =>
          `expected ${expected === Word ? 'a function, as in eq(name, "chat")' : `"${expected.name}"`}, but found ${found(actual)}`,
        buildNotAllInputParsedMessage: ({ firstRedundant }) =>
          `unexpected ${found(firstRedundant)}; join conditions with and(…) or or(…)`,
        buildNoViableAltMessage: ({ actual }) => `expected a field or a value, but found ${found(actual[0])}`,
        buildEarlyExitMessage: ({ actual }) => `unexpected ${found(actual[0])}`,
      },
    });
    this.performSelfAnalysis();
  }

  readonly call = this.RULE("call", (): Call => {
    const name = this.CONSUME(Word);
    this.CONSUME(Open);
    const operands = this.SUBRULE(this.operands);
    this.CONSUME(Close);
    return { type: "call", name: name.image, operands, position: name.startOffset };
  });

  readonly operands = this.RULE("operands", (): Operand[] => {
    const operands: Operand[] = [];
    this.MANY_SEP({ SEP: Comma, DEF: () => operands.push(this.SUBRULE(this.operand)) });
    return operands;
  });

  readonly operand = this.RULE(
    "operand",
    (): Operand =>
      this.OR<Operand>([
        { ALT: () => this.SUBRULE(this.call) },
        { ALT: () => this.SUBRULE(this.list) },
        { ALT: () => literal("word", this.CONSUME(Word)) },
        { ALT: () => literal("string", this.CONSUME(Text)) },
        { ALT: () => literal("number", this.CONSUME(Numeral)) },
      ]),
  );

  readonly list = this.RULE("list", (): Operand => {
    const position = this.CONSUME(OpenList).startOffset;
    const operands = this.SUBRULE(this.operands);
    this.CONSUME(CloseList);
    return { type: "list", operands, position };
  });
}

function literal(type: "word" | "string" | "number", token: IToken): Operand {
  return { type, text: token.image, position: token.startOffset };
}

// Built on first use: analysing the grammar would slow the server's start.
let lexer: Lexer | undefined;
let parser: Parser | undefined;

/** Reads nested calls, such as `and(eq(a, 1), has(b, "x"))`, without giving them a meaning. */
export function parseCall(text: string): Call {
  lexer ??= new Lexer(vocabulary, { positionTracking: "onlyOffset", recoveryEnabled: false });
  parser ??= new Parser();

  parser.input = tokensOf(lexer, text, 'eq(name, "chat")');
  const call = parser.call();
  const [error] = parser.errors;
  if (error)
    throw filterError(error.message, error.token.tokenType === EOF ? text.length : error.token.startOffset);
  return call;
}

/** Within the limits on filters. An error shows `example`. */
export function tokensOf(lexer: Lexer, text: string, example: string): IToken[] {
  if (text.length > limits.filterLength) {
    throw filterError(`longer than the limit of ${limits.filterLength} characters`, limits.filterLength);
  }
  const { tokens, errors } = lexer.tokenize(text);
  if (errors[0]) {
    const character = text[errors[0].offset] ?? "";
    const problem = /["']/.test(character)
      ? "this string is never closed"
      : `unexpected ${character}; conditions are written as in ${example}`;
    throw filterError(problem, errors[0].offset);
  }
  checkSize(tokens);
  return tokens;
}

function checkSize(tokens: IToken[]): void {
  let [depth, calls] = [0, 0];
  for (const { tokenType, startOffset } of tokens) {
    if (tokenType === Close || tokenType === CloseList) depth--;
    if ((tokenType === Open || tokenType === OpenList) && ++depth > limits.filterDepth) {
      throw filterError(`nested more deeply than the limit of ${limits.filterDepth} levels`, startOffset);
    }
    if (tokenType === Open && ++calls > limits.filterTerms) {
      throw filterError(`more than the limit of ${limits.filterTerms} conditions`, startOffset);
    }
  }
}
