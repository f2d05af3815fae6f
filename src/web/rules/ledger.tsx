import { Fragment, type ReactNode } from "react";
import type { Tone } from "../ui/badge.tsx";
import { formatCount } from "../ui/format.ts";
import { type Outcome, outcomes, type RuleStatus, ruleRoute, useSetRuleParameters } from "./rule.ts";
import styles from "./rules.module.css";

/** The sum that always holds. Each number opens its runs. */
export function Ledger({ ledger }: { ledger: RuleStatus }): ReactNode {
  const { status, tab } = ruleRoute.useSearch();
  const set = useSetRuleParameters();
  const figure = (label: string, value?: Outcome, tone?: Tone): ReactNode => {
    const count = ledger[value ?? "matched"];
    return (
      <button
        type="button"
        aria-pressed={tab !== "actions" && status === value}
        data-tone={count > 0 ? tone : undefined}
        onClick={() => set({ status: value, tab: undefined })}
      >
        <span className="muted">{label}</span> <strong className="title numeric">{formatCount(count)}</strong>
      </button>
    );
  };
  return (
    <fieldset className={styles.ledger} aria-label="Ledger">
      {figure("Matched")}
      {outcomes.map(({ value, label, tone }, index) => (
        <Fragment key={value}>
          <span className="muted">{index === 0 ? "=" : "+"}</span>
          {figure(label, value, tone)}
        </Fragment>
      ))}
    </fieldset>
  );
}
