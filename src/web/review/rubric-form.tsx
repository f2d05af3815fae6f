import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { stringifyJson } from "../../lib/json.ts";
import { type Answer, faultOf } from "../../review/rubric.ts";
import { isEditable } from "../datasets/json-field.tsx";
import { Button } from "../ui/button.tsx";
import { Field } from "../ui/field.tsx";
import { Textarea } from "../ui/input.tsx";
import { Row } from "../ui/layout.tsx";
import { Notice } from "../ui/notice.tsx";
import { type Draft, parseOutput } from "./drafts.ts";
import { QuestionField, withDigits } from "./question.tsx";
import type { BlindItem, Queue } from "./queue.ts";
import styles from "./review.module.css";
import type { Sitting } from "./sitting.ts";

const keyHelp = {
  Enter: "complete",
  "J K": "question",
  N: "note",
  "Ctrl Enter": "complete from a note",
  S: "skip",
  B: "back",
};

export function RubricForm({
  queue,
  item,
  sitting,
}: {
  queue: Queue;
  item: BlindItem;
  sitting: Sitting;
}): ReactNode {
  const { rubric, instructions, datasetId } = queue;
  const isPair = item.kind === "pair";
  const [draft, setDraft] = useState(() => sitting.drafts.read(item.id));
  const [active, setActive] = useState(0);
  const [fault, setFault] = useState<string | null>(null);
  const form = useRef<HTMLElement>(null);
  const answers = new Map(
    Object.entries(draft.answers).filter(([key]) => rubric.some((asked) => asked.key === key)),
  );
  const canCorrect = datasetId !== null && !isPair;

  function edit(changes: Partial<Draft>): void {
    const next = { ...draft, ...changes, isDone: false };
    sitting.drafts.write(item.id, next);
    setDraft(next);
    setFault(null);
  }

  function answer(key: string, given: Answer | undefined): void {
    if (given === undefined) answers.delete(key);
    else answers.set(key, given);
    edit({ answers: Object.fromEntries(answers) });
  }

  function moveTo(place: number): void {
    const fieldset = form.current?.querySelectorAll("fieldset")[place];
    if (!fieldset) return;
    setActive(place);
    fieldset.scrollIntoView({ block: "nearest" });
    fieldset.querySelector("input")?.focus();
  }

  function choose(place: number, given: Answer): void {
    answer(rubric[place]?.key ?? "", given);
    setActive(place);
    moveTo(place + 1);
  }

  function complete(): void {
    const faults = rubric.map((asked) => faultOf(asked, answers.get(asked.key), isPair));
    const found =
      faults.find(Boolean) ??
      (draft.output !== null && !parseOutput(draft.output)
        ? "The corrected output must be a JSON object"
        : null);
    if (!found) sitting.complete(item, { ...draft, answers: Object.fromEntries(answers) });
    setFault(found);
    moveTo(faults.findIndex(Boolean));
  }

  function toggleOutput(): void {
    const output = draft.output === null ? stringifyJson(item.runs.at(-1)?.outputs ?? {}, 2) : null;
    if (isEditable(output ?? "")) edit({ output });
    else setFault("This output is too long to edit here");
  }

  function actionOf({ key, target, ctrlKey, metaKey, altKey }: KeyboardEvent): (() => void) | undefined {
    const isIn = (selector: string): boolean =>
      target instanceof Element && target.closest(selector) !== null;
    if (isIn("[role=dialog], [role=menu]")) return;
    if (key === "Enter")
      return ctrlKey || metaKey || isIn("fieldset") || !isIn("textarea, button, a, summary")
        ? complete
        : undefined;
    if (isIn("input, textarea"))
      return key === "Escape" ? () => document.querySelector("article")?.focus() : undefined;
    if (ctrlKey || metaKey || altKey) return;
    const option = rubric[active] && withDigits(rubric[active], isPair).find(({ digit }) => digit === key);
    if (option) return () => choose(active, option.answer);
    return {
      j: () => moveTo(active + 1),
      k: () => moveTo(active - 1),
      n: () => form.current?.querySelector("textarea")?.focus(),
      s: () => sitting.skip(item),
      c: canCorrect ? toggleOutput : undefined,
    }[key];
  }

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    // Safari ends a composition before it reports the Enter that ended it, and marks that with 229.
    const action = event.isComposing || event.keyCode === 229 ? undefined : actionOf(event);
    if (!action) return;
    event.preventDefault();
    if (!event.repeat) action();
  });
  useEffect(() => {
    const listen = (event: KeyboardEvent): void => onKey(event);
    window.addEventListener("keydown", listen);
    return () => window.removeEventListener("keydown", listen);
  }, []);

  return (
    <aside ref={form} aria-label="Rubric" className={styles.rubric}>
      {instructions && <p className={styles.instructions}>{instructions}</p>}
      {rubric.map((question, place) => (
        <QuestionField
          key={question.key}
          question={question}
          isPair={isPair}
          isActive={place === active}
          answer={answers.get(question.key)}
          onChoose={(given) => choose(place, given)}
          onType={(given) => answer(question.key, given)}
        />
      ))}
      <Field label="Note">
        <Textarea
          rows={3}
          placeholder="What went wrong, in your own words"
          defaultValue={draft.note}
          onChange={({ target }) => edit({ note: target.value })}
        />
      </Field>
      {draft.output !== null && (
        <Field label="Corrected output" hint="It becomes a reference in the queue's dataset.">
          <Textarea
            code
            autoFocus
            rows={8}
            defaultValue={draft.output}
            onChange={({ target }) => edit({ output: target.value })}
          />
        </Field>
      )}
      {fault && <Notice tone="bad">{fault}</Notice>}
      <Row>
        <Button variant="primary" onClick={complete}>
          Complete
        </Button>
        <Button onClick={() => sitting.skip(item)}>Skip</Button>
        {canCorrect && (
          <Button onClick={toggleOutput}>{draft.output === null ? "Correct output" : "Keep output"}</Button>
        )}
      </Row>
      <Row gap={3} className={styles.keys}>
        {Object.entries({ ...keyHelp, ...(canCorrect && { C: "correct" }) }).map(([key, action]) => (
          <span key={key}>
            <kbd>{key}</kbd> {action}
          </span>
        ))}
      </Row>
    </aside>
  );
}
