/** What the filter builder can ask about, and how each question is written in the filter language. */
import { equals } from "../../lib/filter/write.ts";
import type { Output } from "../frame/api.ts";
import type { Option } from "../ui/input.tsx";
import { hasMetadata, hasScore, hasTag } from "./conditions.ts";

type Facets = Output<"runs.facets">;

export interface FilterField extends Option {
  operators: [Option, ...Option[]];
  isNumber?: boolean;
  suggestions?: string[];
  write: (operator: string, value: string) => string;
}

const identity: FilterField["operators"] = [
  { value: "eq", label: "is" },
  { value: "neq", label: "is not" },
];
const magnitude: FilterField["operators"] = [
  { value: "gt", label: "is above" },
  { value: "gte", label: "is at least" },
  { value: "lt", label: "is below" },
  { value: "lte", label: "is at most" },
];
export const presence: Option[] = [
  { value: "present", label: "is present" },
  { value: "missing", label: "is missing" },
];

const valuesOf = (counts: { value: string }[] = []): string[] => counts.map(({ value }) => value);
const negatedIf = (isNegated: boolean, condition: string): string =>
  isNegated ? `not(${condition})` : condition;

function text(field: string, label: string, suggestions?: string[]): FilterField {
  return {
    value: field,
    label,
    operators: identity,
    suggestions,
    write: (operator, value) => `${operator}(${field}, ${JSON.stringify(value)})`,
  };
}

function number(field: string, label: string): FilterField {
  return {
    value: field,
    label,
    operators: magnitude,
    isNumber: true,
    write: (operator, value) => `${operator}(${field}, ${Number(value)})`,
  };
}

function entry(keyField: string, key: string, field: FilterField): FilterField {
  return {
    ...field,
    operators: [...field.operators, ...presence],
    write: (operator, value) =>
      presence.some((option) => option.value === operator)
        ? negatedIf(operator === "missing", equals(keyField, key))
        : field.write(operator, value),
  };
}

export function filterFields(facets: Facets | undefined): FilterField[] {
  const { scores = [], metadata = [] } = facets ?? {};
  return [
    text("status", "Status", ["error", "success", "pending"]),
    text("name", "Name", valuesOf(facets?.names)),
    text("run_type", "Type", valuesOf(facets?.runTypes)),
    text("model", "Model", valuesOf(facets?.models)),
    text("prompt_version", "Prompt version"),
    text("user_id", "User"),
    text("thread_id", "Thread"),
    {
      ...text("tags", "Tag", valuesOf(facets?.tags)),
      write: (operator, tag) => negatedIf(operator === "neq", hasTag(tag)),
    },
    number("latency", "Latency in seconds"),
    number("total_tokens", "Tokens"),
    number("total_cost", "Cost in dollars"),
    ...scores.map(({ key, isNumeric, values }) =>
      entry("feedback_key", key, {
        value: `score:${key}`,
        label: `Score: ${key}`,
        operators: isNumeric ? [...magnitude, ...identity] : identity,
        isNumber: isNumeric,
        suggestions: valuesOf(values),
        write: (operator, value) => hasScore(key, operator, isNumeric ? Number(value) : value),
      }),
    ),
    ...metadata.map(({ key, values }) =>
      entry("metadata_key", key, {
        ...text(`metadata:${key}`, `Metadata: ${key}`, valuesOf(values)),
        write: (operator, value) => negatedIf(operator === "neq", hasMetadata(key, value)),
      }),
    ),
  ];
}
