import type { ReactNode } from "react";
import { useOperation } from "../frame/api.ts";
import { Page } from "../frame/page.tsx";
import { QueryView } from "../ui/states.tsx";
import { Table } from "../ui/table.tsx";

export function ProjectsPage(): ReactNode {
  const query = useOperation("projects.list", {});
  return (
    <Page title="Projects">
      <QueryView query={query}>
        {({ projects }) => (
          <Table
            label="Projects"
            rows={projects}
            rowKey={({ id }) => id}
            columns={[{ id: "name", header: "Name", width: 200, cell: ({ name }) => name }]}
          />
        )}
      </QueryView>
    </Page>
  );
}
