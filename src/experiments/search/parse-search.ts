/** Reads `model contains "gpt" and correct > 0.8 order by cost limit 5` into the tree that run filters become. */
import { createToken, EmbeddedActionsParser, EOF, type IToken, Lexer, type TokenType } from "chevrotain";
import { type Comparison, type Filter, filterError, type Scalar } from "../../lib/filter/filter.ts";
import { unquote } from "../../lib/filter/parse.ts";
import { Close, Comma, Numeral, Open, Space, Text, tokensOf } from "../../lib/filter/syntax.ts";

export interface Search {
  filter?: Filter;
  order?: { field: string; position: number; descending: boolean };
  limit?: number;
}

const Word = createToken({ name: "a field", pattern: /[A-Za-z_\u00c0-\uffff][\w.\-\u00c0-\uffff]*/ });
const keyword = (name: string, pattern: RegExp): TokenType =>
  createToken({ name, pattern, longer_alt: Word });
const [And, Or, Not] = [keyword("and", /and/i), keyword("or", /or/i), keyword("not", /not/i)];
const [In, Exists, Limit] = [keyword("in", /in/i), keyword("exists", /exists/i), keyword("limit", /limit/i)];
const OrderBy = keyword("order by", /order\s+by/i);
const Direction = keyword("asc or desc", /asc|desc/i);
const Operator = keyword("an operator", /[=!<>]=|<>|[=<>]|contains|(?:starts|ends)\s+with|is\s+not\b|is/i);
const vocabulary = [
  Space,
  Text,
  Numeral,
  Open,
  Close,
  Comma,
  OrderBy,
  And,
  Or,
  Not,
  In,
  Exists,
  Limit,
  Direction,
  Operator,
  Word,
];

const textOf = ({ tokenType, image }: IToken): string => (tokenType === Text ? unquote(image) : image);
const patterns: Record<string, string> = {
  contains: "%_%",
  "starts with": "_%",
  "ends with": "%_",
  exists: "%",
};
const orderings: Record<string, Comparison["operator"]> = { ">": "gt", ">=": "gte", "<": "lt", "<=": "lte" };
const negated = (term: Filter): Filter => ({ kind: "not", term });
const joined = (kind: "and" | "or", terms: Filter[]): Filter =>
  terms.length === 1 ? (terms[0] as Filter) : { kind, terms };

function compare(field: IToken, spelled: string, values: Scalar[]): Filter {
  const name = spelled.toLowerCase().replace(/\s+/, " ");
  const pattern = patterns[name]?.replace("_", () => String(values[0]).replace(/[%_\\]/g, "\\$&"));
  const test: Comparison = {
    kind: "comparison",
    field: textOf(field),
    position: field.startOffset,
    ...(pattern ? { operator: "like", values: [pattern] } : { operator: orderings[name] ?? "eq", values }),
  };
  return ["!=", "<>", "is not"].includes(name) ? negated(test) : test;
}

class Parser extends EmbeddedActionsParser {
  constructor() {
    super(vocabulary);
    this.performSelfAnalysis();
  }

  readonly search = this.RULE("search", (): Search => {
    const filter = this.OPTION(() => this.SUBRULE(this.anyOf));
    const order = this.OPTION2(() => {
      this.CONSUME(OrderBy);
      const field = this.SUBRULE(this.field);
      const direction = this.OPTION3(() => this.CONSUME(Direction));
      return this.ACTION(() => ({
        field: textOf(field),
        position: field.startOffset,
        descending: direction?.image.toLowerCase() === "desc",
      }));
    });
    const limit = this.OPTION4(() => {
      this.CONSUME(Limit);
      const { image, startOffset } = this.CONSUME(Numeral);
      return this.ACTION(() => {
        if (/^\d+$/.test(image)) return Number(image);
        throw filterError("a limit is a whole number", startOffset);
      });
    });
    return { filter, order, limit };
  });

  readonly anyOf = this.RULE("anyOf", (): Filter => {
    const terms: Filter[] = [];
    this.AT_LEAST_ONE_SEP({ SEP: Or, DEF: () => terms.push(this.SUBRULE(this.allOf)) });
    return joined("or", terms);
  });

  readonly allOf = this.RULE("allOf", (): Filter => {
    const terms: Filter[] = [];
    this.AT_LEAST_ONE_SEP({ SEP: And, DEF: () => terms.push(this.SUBRULE(this.term)) });
    return joined("and", terms);
  });

  readonly term = this.RULE("term", (): Filter => {
    const not = this.OPTION(() => this.CONSUME(Not));
    const term = this.OR([
      { ALT: () => this.SUBRULE(this.group) },
      { ALT: () => this.SUBRULE(this.condition) },
    ]);
    return not ? negated(term) : term;
  });

  readonly group = this.RULE("group", (): Filter => {
    this.CONSUME(Open);
    const inner = this.SUBRULE(this.anyOf);
    this.CONSUME(Close);
    return inner;
  });

  readonly condition = this.RULE("condition", (): Filter => {
    const field = this.SUBRULE(this.field);
    const { operator, values } = this.OR<{ operator: IToken; values: Scalar[] }>([
      { ALT: () => ({ operator: this.CONSUME(Operator), values: [this.SUBRULE(this.value)] }) },
      { ALT: () => ({ operator: this.CONSUME(In), values: this.SUBRULE(this.list) }) },
      { ALT: () => ({ operator: this.CONSUME(Exists), values: [] }) },
    ]);
    return this.ACTION(() => compare(field, operator.image, values));
  });

  readonly list = this.RULE("list", (): Scalar[] => {
    const values: Scalar[] = [];
    this.CONSUME(Open);
    this.AT_LEAST_ONE_SEP({ SEP: Comma, DEF: () => values.push(this.SUBRULE(this.value)) });
    this.CONSUME(Close);
    return values;
  });

  readonly field = this.RULE(
    "field",
    (): IToken => this.OR([{ ALT: () => this.CONSUME(Word) }, { ALT: () => this.CONSUME(Text) }]),
  );

  /** A bare word is text, so `true` and `gpt-4o` need no quotes. */
  readonly value = this.RULE("value", (): Scalar => {
    const token = this.OR([{ ALT: () => this.CONSUME(Numeral) }, { ALT: () => this.SUBRULE(this.field) }]);
    return this.ACTION(() => (token.tokenType === Numeral ? Number(token.image) : textOf(token)));
  });
}

const example = 'model starts with "gpt" and correct > 0.8 order by cost limit 5';

// Built on first use: analysing the grammar would slow the server's start.
let lexer: Lexer | undefined;
let parser: Parser | undefined;

export function parseSearch(text: string): Search {
  lexer ??= new Lexer(vocabulary, { positionTracking: "onlyOffset", recoveryEnabled: false });
  parser ??= new Parser();
  parser.input = tokensOf(lexer, text, example);
  const search = parser.search();
  const token = parser.errors[0]?.token;
  if (!token) return search;
  const [found, position] =
    token.tokenType === EOF ? ["end", text.length] : [token.image.slice(0, 40), token.startOffset];
  throw filterError(`unexpected ${found}; conditions are written as in ${example}`, position);
}
