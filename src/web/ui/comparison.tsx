import type { ReactNode } from "react";
import type { Option } from "./input.tsx";
import { Select } from "./input.tsx";
import { Section } from "./layout.tsx";
import { TextDiff } from "./text-diff.tsx";

interface ComparisonProps {
  title: string;
  text: string;
  /** The other versions, the one of them that is chosen, and its text. */
  others: Option[];
  base: string;
  before: string | undefined;
  onBase: (value: string) => void;
  actions?: ReactNode;
}

/** One version of a text, with its differences from any other. */
export function Comparison({
  title,
  text,
  others,
  base,
  before,
  onBase,
  actions,
}: ComparisonProps): ReactNode {
  const options = [
    { value: "", label: "No comparison" },
    ...others.map(({ value, label }) => ({ value, label: `Changes since ${label}` })),
  ];
  return (
    <Section
      title={title}
      actions={
        <>
          {others.length > 0 && (
            <Select aria-label="Compare with" options={options} value={base} onChange={onBase} />
          )}
          {actions}
        </>
      }
    >
      <TextDiff before={before ?? text} after={text} />
    </Section>
  );
}
