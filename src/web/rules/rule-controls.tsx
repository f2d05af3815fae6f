import { Ellipsis, Pause, Pencil, Play, Rewind, Undo2, Unlink, Zap } from "lucide-react";
import type { ReactNode } from "react";
import { change, reportFailure } from "../frame/api.ts";
import { Button, ButtonLink, IconButton } from "../ui/button.tsx";
import { pluralize } from "../ui/format.ts";
import { Menu, MenuItem } from "../ui/menu.tsx";
import { toast } from "../ui/toast.tsx";
import { BackfillDialog } from "./backfills.tsx";
import type { Rule } from "./rule.ts";
import { ruleRoute, useSetRuleParameters } from "./rule.ts";

export function RuleControls({ rule }: { rule: Rule }): ReactNode {
  const { dialog } = ruleRoute.useSearch();
  const set = useSetRuleParameters();
  const show = (next?: string): void => set({ dialog: next }, { replace: true });
  const one = { rule: rule.id };
  const restore = (): unknown => change("rules.restore", one).catch(reportFailure);

  if (rule.kind === "composite") return null;
  if (rule.parentId)
    return (
      <ButtonLink to="/rules/$ruleId" params={{ ruleId: rule.parentId }}>
        Open the rule that it serves
      </ButtonLink>
    );
  if (rule.deletedAt !== null)
    return (
      <Button icon={Undo2} onClick={restore}>
        Attach again
      </Button>
    );

  async function detach(): Promise<void> {
    await change("rules.detach", one);
    toast(`Detached “${rule.name}”. Its scores stay.`, { action: { label: "Undo", onClick: restore } });
  }

  async function trigger(): Promise<void> {
    toast(`Queued ${pluralize((await change("rules.trigger", one)).queued, "waiting run")}`);
  }

  return (
    <>
      <Button
        icon={rule.isEnabled ? Pause : Play}
        onClick={() => change("rules.update", { ...one, isEnabled: !rule.isEnabled }).catch(reportFailure)}
      >
        {rule.isEnabled ? "Pause" : "Resume"}
      </Button>
      <Button icon={Rewind} onClick={() => show("backfill")}>
        Backfill
      </Button>
      <ButtonLink icon={Pencil} to="/rules/$ruleId/edit" params={{ ruleId: rule.id }}>
        Edit
      </ButtonLink>
      <Menu trigger={<IconButton icon={Ellipsis} label="Manage rule" />}>
        <MenuItem icon={Zap} onSelect={() => trigger().catch(reportFailure)}>
          Score what is waiting now
        </MenuItem>
        <MenuItem icon={Unlink} danger onSelect={() => detach().catch(reportFailure)}>
          Detach rule
        </MenuItem>
      </Menu>
      {dialog === "backfill" && <BackfillDialog rule={rule} onClose={() => show()} />}
    </>
  );
}
