import { Link } from "@tanstack/react-router";
import { Pause } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "../ui/badge.tsx";
import { formatCount } from "../ui/format.ts";
import { missing } from "../ui/missing.tsx";
import { type Outcome, outcomes, type Rule, type RuleStatus } from "./rule.ts";

/** The small pieces by which every page draws a rule. */

/** "On" is never all that is said of a rule whose runs are going unscored. */
export function RuleState({
  rule,
  ledger,
}: {
  rule: Rule;
  ledger?: Pick<RuleStatus, "matched" | "capped" | "failed">;
}): ReactNode {
  if (rule.deletedAt !== null) return <Badge>Detached</Badge>;
  if (!rule.isEnabled) return <Badge icon={Pause}>Paused</Badge>;
  if (ledger?.capped) return <Badge tone="warning">On, {formatCount(ledger.capped)} capped</Badge>;
  if (ledger?.failed) return <Badge tone="bad">On, {formatCount(ledger.failed)} failed</Badge>;
  return ledger?.matched === 0 ? <Badge>On, no match</Badge> : <Badge tone="accent">On</Badge>;
}

export function OutcomeBadge({ status }: { status: Outcome | "unmatched" }): ReactNode {
  const outcome = outcomes.find(({ value }) => value === status);
  return <Badge tone={outcome?.tone}>{outcome?.label ?? "Not matched"}</Badge>;
}

export function RuleLink({ rule: { id, name } }: { rule: Pick<Rule, "id" | "name"> }): ReactNode {
  return (
    <Link to="/rules/$ruleId" params={{ ruleId: id }}>
      {name}
    </Link>
  );
}

export function EvaluatorLink({ evaluator }: { evaluator: { id: string; name: string } | null }): ReactNode {
  if (!evaluator) return missing;
  return (
    <Link to="/evaluators/$evaluatorId" params={{ evaluatorId: evaluator.id }}>
      {evaluator.name}
    </Link>
  );
}
