import { DatabaseZap } from "lucide-react";
import { type ReactNode, useState } from "react";
import { limits } from "../../lib/limits.ts";
import { change } from "../frame/api.ts";
import type { Selection } from "../run-list/parameters.ts";
import { IconButton } from "../ui/button.tsx";
import { Field } from "../ui/field.tsx";
import { Input } from "../ui/input.tsx";
import { AddDialog, CopyOutputs } from "./add-dialog.tsx";

/** Makes examples of what the list shows, to try a new version on past traffic. */
export function FilterToDataset({ selection }: { selection: Selection }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const [copyOutputs, setCopyOutputs] = useState(false);
  return (
    <>
      <IconButton
        variant="secondary"
        icon={DatabaseZap}
        label="Filter to dataset"
        onClick={() => setOpen(true)}
      />
      {isOpen && (
        <AddDialog
          title="Add what matches to a dataset"
          description="Runs that the dataset already has are passed over."
          add={(destination, form) =>
            change("datasets.fromTraces", {
              ...selection,
              ...destination,
              copyOutputs,
              limit: Number(form.get("limit")),
            })
          }
          onClose={() => setOpen(false)}
        >
          <Field label="At most" hint="The newest are taken first.">
            <Input name="limit" type="number" min={1} max={limits.runsCopied} defaultValue={1000} required />
          </Field>
          <CopyOutputs checked={copyOutputs} onChange={setCopyOutputs} />
        </AddDialog>
      )}
    </>
  );
}
