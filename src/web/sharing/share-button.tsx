import { Globe, Share2 } from "lucide-react";
import type { ReactNode } from "react";
import { change, reportFailure, useOperation } from "../frame/api.ts";
import { Button } from "../ui/button.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { Row, Stack } from "../ui/layout.tsx";
import { Popover } from "../ui/popover.tsx";

export function ShareButton({ runId: id }: { runId: string }): ReactNode {
  const url = useOperation("runs.sharing", { id }).data?.url;
  return (
    <Popover
      label="Share this trace"
      align="end"
      trigger={
        <Button variant="ghost" icon={url ? Globe : Share2}>
          {url ? "Shared" : "Share"}
        </Button>
      }
    >
      <Stack gap={3}>
        <p>
          Anyone who has the link and can reach this server sees every step of the trace, with its inputs,
          outputs, metadata and scores.
        </p>
        {url && <CodeBlock code={url} />}
        <Row>
          <Button
            variant={url ? "secondary" : "primary"}
            onClick={() => change(url ? "runs.unshare" : "runs.share", { id }).catch(reportFailure)}
          >
            {url ? "Stop sharing" : "Make a public link"}
          </Button>
        </Row>
      </Stack>
    </Popover>
  );
}
