import { getRouteApi, Link } from "@tanstack/react-router";
import { Hourglass } from "lucide-react";
import type { ReactNode } from "react";
import { hasStatus, useOperation } from "../frame/api.ts";
import { Page } from "../frame/page.tsx";
import { EmptyState } from "../ui/states.tsx";
import { rootOf, Trace, useTrace } from "./trace.tsx";
import { TraceActions } from "./trace-actions.tsx";

const route = getRouteApi("/app/traces/$runId");

export function TracePage(): ReactNode {
  const { runId } = route.useParams();
  const { step } = route.useSearch();
  const navigate = route.useNavigate();
  const trace = useTrace(runId);
  const root = rootOf(trace);
  const project = useOperation(
    "projects.get",
    { project: root?.projectId ?? "" },
    { enabled: root !== undefined },
  ).data;
  const parents = [
    <Link key="projects" to="/projects">
      Projects
    </Link>,
    project && (
      <Link key="project" to="/projects/p/$projectId" params={{ projectId: project.id }}>
        {project.name}
      </Link>
    ),
  ];
  // A query that has no data forgets its error each time that it asks again.
  const isAwaited =
    !trace.data && (hasStatus(trace.error, 404) || (!trace.error && trace.errorUpdateCount > 0));
  return (
    <Page title={root?.name ?? "Trace"} parents={parents} actions={root && <TraceActions root={root} />}>
      {isAwaited ? (
        <EmptyState icon={Hourglass} title="This trace is not here yet">
          It will appear as soon as it arrives. If it is an old one, it may have been deleted.
        </EmptyState>
      ) : (
        <Trace
          trace={trace}
          runId={runId}
          stepId={step}
          onStep={(id) => navigate({ search: { step: id }, replace: true })}
        />
      )}
    </Page>
  );
}
