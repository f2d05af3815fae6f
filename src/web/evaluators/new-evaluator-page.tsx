import { useMutation } from "@tanstack/react-query";
import { getRouteApi, Link, useNavigate } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { change, reportFailure, useOperation } from "../frame/api.ts";
import { LeaveGuard } from "../frame/leave-guard.tsx";
import { Page } from "../frame/page.tsx";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Content, Row, Section } from "../ui/layout.tsx";
import { QueryView } from "../ui/states.tsx";
import { blanks, type Start } from "./blanks.ts";
import { Editor } from "./editor.tsx";
import type { Draft } from "./evaluator.ts";
import styles from "./evaluators.module.css";

const route = getRouteApi("/app/evaluators/new");

export function NewEvaluatorPage(): ReactNode {
  const { start } = route.useSearch();
  const query = useOperation("evaluators.readyMade", {});
  const readyMade = (query.data?.templates ?? []) as Start[];
  const chosen = [...blanks, ...readyMade].find(({ id }) => id === start);
  const ofKind = (kind: string): Start[] => readyMade.filter(({ definition }) => definition.kind === kind);
  return (
    <Page title="New evaluator" parents={<Link to="/evaluators">Evaluators</Link>}>
      {chosen ? (
        <NewEvaluator key={chosen.id} start={chosen} />
      ) : (
        <QueryView query={query}>
          {() => (
            <Content narrow>
              <Starts title="Write your own" starts={blanks} />
              <Starts title="Ready-made judges" starts={ofKind("judge")} />
              <Starts title="Ready-made code" starts={ofKind("code")} />
            </Content>
          )}
        </QueryView>
      )}
    </Page>
  );
}

function Starts({ title, starts }: { title: string; starts: Start[] }): ReactNode {
  return (
    <Section title={title}>
      <div className={styles.starts}>
        {starts.map(({ id, title, description, needsReference }) => (
          <Link key={id} to="/evaluators/new" search={{ start: id }}>
            <Row>
              <strong>{title}</strong>
              {needsReference && <Badge>Needs a reference</Badge>}
            </Row>
            <span className="muted">{description}</span>
          </Link>
        ))}
      </div>
    </Section>
  );
}

function NewEvaluator({ start }: { start: Start }): ReactNode {
  const navigate = useNavigate();
  const isBlank = blanks.includes(start);
  const [draft, setDraft] = useState<Draft>({
    name: isBlank ? "" : start.id,
    definition: start.definition,
  });
  const create = useMutation({
    mutationFn: () =>
      change("evaluators.create", { ...draft, description: isBlank ? null : start.description }),
    onError: reportFailure,
    onSuccess: ({ id }) =>
      navigate({
        to: "/evaluators/$evaluatorId",
        params: { evaluatorId: id },
        search: { tab: "rules" },
        ignoreBlocker: true,
      }),
  });
  return (
    <Editor draft={draft} onChange={setDraft} rules={[]}>
      {draft.definition !== start.definition && <LeaveGuard />}
      <span className="muted">It scores nothing until a rule attaches it.</span>
      <Button
        variant="primary"
        busy={create.isPending}
        disabled={!draft.name.trim()}
        onClick={() => create.mutate()}
      >
        Create evaluator
      </Button>
    </Editor>
  );
}
