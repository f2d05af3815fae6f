import { useMutation } from "@tanstack/react-query";
import { getRouteApi, Link, useNavigate } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { change, reportFailure } from "../frame/api.ts";
import { LeaveGuard } from "../frame/leave-guard.tsx";
import { Page } from "../frame/page.tsx";
import { Button } from "../ui/button.tsx";
import { Content, Section } from "../ui/layout.tsx";
import { blanks } from "./blanks.ts";
import { Editor } from "./editor.tsx";
import type { Draft } from "./evaluator.ts";
import styles from "./evaluators.module.css";

const route = getRouteApi("/app/evaluators/new");

type Start = (typeof blanks)[number];

export function NewEvaluatorPage(): ReactNode {
  const { start } = route.useSearch();
  const chosen = blanks.find(({ id }) => id === start);
  return (
    <Page title="New evaluator" parents={<Link to="/evaluators">Evaluators</Link>}>
      {chosen ? (
        <NewEvaluator key={chosen.id} start={chosen} />
      ) : (
        <Content narrow>
          <Starts title="Write your own" starts={blanks} />
        </Content>
      )}
    </Page>
  );
}

function Starts({ title, starts }: { title: string; starts: Start[] }): ReactNode {
  return (
    <Section title={title}>
      <div className={styles.starts}>
        {starts.map(({ id, name, description }) => (
          <Link key={id} to="/evaluators/new" search={{ start: id }}>
            <strong>{name}</strong>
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
    name: isBlank ? "" : start.name,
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
