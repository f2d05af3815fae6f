import { getRouteApi, Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useOperation } from "../../frame/api.ts";
import { Page } from "../../frame/page.tsx";
import { QueryView } from "../../ui/states.tsx";
import { RuleLink } from "../rule-parts.tsx";
import { blankDraft, toDraft } from "./draft.ts";
import { RuleForm } from "./rule-form.tsx";

const newRoute = getRouteApi("/app/rules/new");
const editRoute = getRouteApi("/app/rules/$ruleId/edit");

const rules = (
  <Link key="rules" to="/rules">
    Rules
  </Link>
);

export function NewRulePage(): ReactNode {
  const given = newRoute.useSearch();
  return (
    <Page title="New rule" parents={rules}>
      <RuleForm initial={{ ...blankDraft, ...given }} />
    </Page>
  );
}

export function EditRulePage(): ReactNode {
  const query = useOperation("rules.get", { rule: editRoute.useParams().ruleId });
  return (
    <Page title="Edit" parents={[rules, query.data && <RuleLink key="rule" rule={query.data} />]}>
      <QueryView query={query}>
        {(rule) => <RuleForm key={rule.modifiedAt} rule={rule} initial={toDraft(rule)} />}
      </QueryView>
    </Page>
  );
}
