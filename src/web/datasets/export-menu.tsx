import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { type Query, queryString } from "../../client/query-string.ts";
import type { Selection } from "../run-list/parameters.ts";
import { Button, ButtonAnchor } from "../ui/button.tsx";
import { Menu, MenuItem } from "../ui/menu.tsx";
import type { Dataset } from "./dataset.ts";

const formats = {
  jsonl: "JSON Lines, with nothing lost",
  csv: "CSV, for spreadsheets",
  openai_ft: "JSON Lines, for OpenAI fine-tuning",
};

export function ExportMenu({
  dataset,
  version,
  split,
}: {
  dataset: Dataset;
  version?: string;
  split?: string;
}): ReactNode {
  const query = queryString({ as_of: version, splits: split });
  return (
    <Menu trigger={<Button icon={Download}>{split ? "Export split" : "Export"}</Button>}>
      {Object.entries(formats).map(([format, label]) => (
        <MenuItem
          key={format}
          onSelect={() => location.assign(`/api/datasets/${dataset.id}/${format}?${query}`)}
        >
          {label}
        </MenuItem>
      ))}
    </Menu>
  );
}

export function ExportRuns({ selection }: { selection: Selection }): ReactNode {
  return (
    <ButtonAnchor
      download
      icon={Download}
      aria-label="Export as CSV"
      title="Export as CSV, with a column for each score"
      href={`/api/traces/export/csv?${queryString(selection as Query)}`}
    />
  );
}
