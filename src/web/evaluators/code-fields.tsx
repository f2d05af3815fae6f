import { lazy, type ReactNode, Suspense } from "react";
import type { CodeDefinition } from "../../evaluators/definition.ts";
import { Section } from "../ui/layout.tsx";
import { LoadingState } from "../ui/states.tsx";
import { Segmented } from "../ui/tabs.tsx";
import { starterCode } from "./blanks.ts";

// The editor's library is large, and a judge does not need it.
const CodeEditor = lazy(async () => ({ default: (await import("./code-editor.tsx")).CodeEditor }));

const languages = [
  { value: "python", label: "Python" },
  { value: "javascript", label: "JavaScript" },
] as const;

interface CodeFieldsProps {
  definition: CodeDefinition;
  onChange: (definition: CodeDefinition) => void;
}

export function CodeFields({ definition, onChange }: CodeFieldsProps): ReactNode {
  const { language, code } = definition;
  const choice = (
    <Segmented
      size="small"
      label="Language"
      options={languages}
      value={language}
      onChange={(next) =>
        onChange({
          ...definition,
          language: next,
          code: code === starterCode[language] ? starterCode[next] : code,
        })
      }
    />
  );
  return (
    <Section title="Code" actions={choice}>
      <Suspense fallback={<LoadingState />}>
        <CodeEditor
          language={language}
          code={code}
          onChange={(next) => onChange({ ...definition, code: next })}
        />
      </Suspense>
      <p className="muted">
        Return a number, true or false, a label, or several of them by key. It runs in a sandbox with no
        network.
        {language === "python" && " You can import numpy, pandas, scipy, scikit-learn and jsonschema."}
      </p>
    </Section>
  );
}
