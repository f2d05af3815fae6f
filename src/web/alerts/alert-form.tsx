import { useMutation } from "@tanstack/react-query";
import { getRouteApi, Link, useNavigate } from "@tanstack/react-router";
import { type ReactNode, type SubmitEvent, useState } from "react";
import { change, reportFailure, useOperation } from "../frame/api.ts";
import { Page } from "../frame/page.tsx";
import { Button } from "../ui/button.tsx";
import { Field } from "../ui/field.tsx";
import { Input } from "../ui/input.tsx";
import { Section } from "../ui/layout.tsx";
import { QueryView } from "../ui/states.tsx";
import { useSettled } from "../ui/use-settled.ts";
import styles from "../ui/workbench.module.css";
import { ActionBar, Workbench } from "../ui/workbench.tsx";
import type { Alert } from "./alert-state.tsx";
import { DestinationFields, type DraftDestination } from "./destination-fields.tsx";
import { blankWatch, toDraft, toWatch, type WatchDraft } from "./draft.ts";
import { Replay, type WatchInput } from "./replay.tsx";
import { ConditionFields, SubjectFields } from "./watch-fields.tsx";

const editRoute = getRouteApi("/app/alerts/$alertId/edit");

/** With `alert`, it edits that one. */
function AlertForm({ alert }: { alert?: Alert }): ReactNode {
  const navigate = useNavigate();
  const [name, setName] = useState(alert?.name ?? "");
  const [draft, setDraft] = useState(alert ? toDraft(alert.watch) : blankWatch);
  const [destinations, setDestinations] = useState<DraftDestination[]>(alert?.destinations ?? []);
  const set = (changes: Partial<WatchDraft>): void => setDraft({ ...draft, ...changes });
  const watch = toWatch(draft);
  const replayed = useSettled(watch);

  const save = useMutation({
    mutationFn(watch: WatchInput) {
      const settings = { name, watch, destinations };
      return alert
        ? change("alerts.update", { ...settings, alert: alert.id })
        : change("alerts.create", settings);
    },
    onError: reportFailure,
    onSuccess: ({ id }) => navigate({ to: "/alerts/$alertId", params: { alertId: id } }),
  });

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (watch) save.mutate(watch);
  }

  return (
    <form className={styles.form} onSubmit={submit}>
      <Workbench aside={<Replay listsIncidents watch={replayed} />}>
        <Field label="Name">
          <Input required value={name} onChange={({ target }) => setName(target.value)} />
        </Field>
        <SubjectFields draft={draft} set={set} />
        <ConditionFields draft={draft} set={set} />
        <Section
          title="Destinations"
          description="Each hears once when an incident opens, and once when it ends."
        >
          <DestinationFields destinations={destinations} onChange={setDestinations} />
        </Section>
      </Workbench>
      <ActionBar>
        {alert?.state === "firing" && (
          <span className="muted">Changing what it watches ends its incident.</span>
        )}
        <Button type="submit" variant="primary" busy={save.isPending}>
          Save alert
        </Button>
      </ActionBar>
    </form>
  );
}

const alerts = <Link to="/alerts">Alerts</Link>;

export function NewAlertPage(): ReactNode {
  return (
    <Page title="New alert" parents={alerts}>
      <AlertForm />
    </Page>
  );
}

export function EditAlertPage(): ReactNode {
  const query = useOperation("alerts.get", { alert: editRoute.useParams().alertId });
  return (
    <Page title={query.data && `Edit ${query.data.name}`} parents={alerts}>
      <QueryView query={query}>{(alert) => <AlertForm key={alert.modifiedAt} alert={alert} />}</QueryView>
    </Page>
  );
}
