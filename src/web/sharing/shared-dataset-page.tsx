import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import { Globe, Rows3 } from "lucide-react";
import type { ReactNode } from "react";
import type { Dataset, Example } from "../datasets/dataset.ts";
import { ExampleContent, exampleColumns } from "../datasets/example-content.tsx";
import type { Output } from "../frame/api.ts";
import { PublicPage } from "../frame/page.tsx";
import { Badge } from "../ui/badge.tsx";
import { pluralize } from "../ui/format.ts";
import { Toolbar } from "../ui/layout.tsx";
import { SidePanel } from "../ui/side-panel.tsx";
import { EmptyState, QueryView } from "../ui/states.tsx";
import { Table } from "../ui/table.tsx";
import { readShared, sharedQuery } from "./shared-query.ts";

const route = getRouteApi("/public/$token/d");

type SharedPage = Pick<Dataset, "name" | "description" | "exampleCount"> &
  Output<"examples.list"> & { nextOffset: number | null };

export function SharedDatasetPage(): ReactNode {
  const { token } = route.useParams();
  const { example } = route.useSearch();
  const navigate = route.useNavigate();
  const open = (id?: string): Promise<void> => navigate({ search: { example: id }, replace: true });
  const query = useInfiniteQuery({
    queryKey: ["public", token, "dataset"],
    queryFn: ({ pageParam }) => readShared<SharedPage>([token, "dataset"], `?offset=${pageParam}`),
    initialPageParam: 0,
    getNextPageParam: ({ nextOffset }) => nextOffset,
  });
  const dataset = query.data?.pages[0];
  return (
    <PublicPage title={dataset?.name} detail={<Badge icon={Globe}>Shared dataset</Badge>}>
      {dataset && (
        <Toolbar>
          {pluralize(dataset.exampleCount, "example")}
          <span className="muted truncate">{dataset.description}</span>
        </Toolbar>
      )}
      <QueryView query={query}>
        {({ pages }) => (
          <Table
            label="Examples"
            rows={pages.flatMap(({ examples }) => examples)}
            columns={exampleColumns}
            rowKey={({ id }) => id}
            activeKey={example}
            onOpen={({ id }) => open(id)}
            paging={query}
            empty={<EmptyState icon={Rows3} title="This dataset has no examples" />}
          />
        )}
      </QueryView>
      {example && <SharedExample token={token} id={example} onClose={() => open()} />}
    </PublicPage>
  );
}

function SharedExample({
  token,
  id,
  onClose,
}: {
  token: string;
  id: string;
  onClose: () => void;
}): ReactNode {
  const query = useQuery(sharedQuery<Example>(token, "dataset", id));
  return (
    <SidePanel label="Example" title="Example" onClose={onClose}>
      <QueryView query={query}>{(example) => <ExampleContent key={id} example={example} />}</QueryView>
    </SidePanel>
  );
}
