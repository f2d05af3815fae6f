import { useQuery } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import { Globe } from "lucide-react";
import type { ReactNode } from "react";
import type { Output } from "../frame/api.ts";
import { PublicPage } from "../frame/page.tsx";
import type { Run, WholeRun } from "../traces/run.ts";
import { RunDetail } from "../traces/run-detail.tsx";
import { TraceView } from "../traces/trace-view.tsx";
import { Badge } from "../ui/badge.tsx";
import { QueryView } from "../ui/states.tsx";
import { sharedQuery } from "./shared-query.ts";

const route = getRouteApi("/public/$token/r");

export function SharedTracePage(): ReactNode {
  const { token } = route.useParams();
  const { step } = route.useSearch();
  const navigate = route.useNavigate();
  const trace = useQuery(sharedQuery<Output<"runs.trace">>(token, "trace"));
  return (
    <PublicPage title={trace.data?.runs[0]?.name} detail={<Badge icon={Globe}>Shared trace</Badge>}>
      <QueryView query={trace}>
        {({ runs }) => (
          <TraceView
            runs={runs}
            selectedId={step}
            onSelect={(id) => navigate({ search: { step: id }, replace: true })}
          >
            {(run) => <SharedStep token={token} run={run} />}
          </TraceView>
        )}
      </QueryView>
    </PublicPage>
  );
}

function SharedStep({ token, run }: { token: string; run: Run }): ReactNode {
  return <RunDetail run={run} whole={useQuery(sharedQuery<WholeRun>(token, "trace", run.id))} />;
}
