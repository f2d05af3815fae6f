import { RotateCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { change, useOperation } from "../frame/api.ts";
import { Button } from "../ui/button.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { Dialog, FormDialog } from "../ui/dialog.tsx";
import { pluralize } from "../ui/format.ts";
import type { Experiment } from "./experiment.ts";

export function RetryButton({ experiment: { id } }: { experiment: Experiment }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const unfinished = useOperation("experiments.unfinished", { experiment: id }, { enabled: isOpen }).data;
  const runs = unfinished?.examples.reduce((sum, example) => sum + example.runs, 0) ?? 0;
  const dialog = { title: `Retry ${pluralize(runs, "run")}`, onClose: () => setOpen(false) };
  return (
    <>
      <Button icon={RotateCw} busy={isOpen && !unfinished} onClick={() => setOpen(true)}>
        Retry failed
      </Button>
      {isOpen && unfinished?.ranOnServer && (
        <FormDialog
          {...dialog}
          description="Each takes the place of a run that failed."
          submitLabel="Retry"
          onSubmit={() => change("experiments.retry", { experiment: id })}
        />
      )}
      {isOpen && unfinished?.ranOnServer === false && (
        <Dialog
          {...dialog}
          description="This experiment ran in your own code. Evaluate these examples into it again, and each run takes the place of one that failed."
        >
          <CodeBlock code={`plumbline experiments failed ${id}`} />
        </Dialog>
      )}
    </>
  );
}
