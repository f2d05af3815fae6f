/** What people save under a name in a project: views of the list, and charts. */
import { z } from "zod";
import { type Operation, operation } from "../access/operation.ts";
import type { Tables } from "../db/tables.ts";
import { notFound } from "../lib/errors.ts";
import { newId } from "../lib/ids.ts";
import { limits } from "../lib/limits.ts";
import { id, micros, name, reference } from "../lib/schemas.ts";
import { nowMicros } from "../lib/time.ts";
import { getProject } from "./projects/projects.ts";
import { runOrder } from "./query/order.ts";
import { checkCriteria, runCriteria } from "./selection-input.ts";

type Row = Tables["savedItems"];
type Criteria = z.output<typeof runCriteria>;

const savedFields = { id: z.string(), name: z.string(), createdAt: micros };
const inProject = z.object({ project: reference });
const byId = z.object({ id });
const nothing = z.object({});

type Saved<Definition> = { id: string; name: string; createdAt: number; definition: Definition };

type SavedOperations<Output, Input> = {
  list: Operation<typeof inProject, z.ZodType<{ items: Saved<Output>[] }>>;
  save: Operation<
    z.ZodType<
      { project: string; name: string; definition: Output },
      { project: string; name: string; definition: Input }
    >,
    z.ZodType<Saved<Output>>
  >;
  delete: Operation<typeof byId, typeof nothing>;
};

export function savedOperations<Output extends Criteria, Input>(
  kind: Row["kind"],
  definition: z.ZodType<Output, Input>,
): SavedOperations<Output, Input> {
  const saved = z.object({ ...savedFields, definition });
  const toSaved = ({ id, name, createdAt, definition }: Row): Saved<Output> => ({
    id,
    name,
    createdAt,
    definition: JSON.parse(definition),
  });
  return {
    list: operation({
      summary: `List a project's saved ${kind}s, oldest first`,
      permission: "read",
      input: inProject,
      output: z.object({ items: z.array(saved) }),
      async handler(context, input) {
        const { serial } = await getProject(context, input.project);
        const rows = await context.db.read
          .selectFrom("savedItems")
          .selectAll()
          .where("project", "=", serial)
          .where("kind", "=", kind)
          .orderBy("id")
          .execute();
        return { items: rows.map(toSaved) };
      },
    }),

    save: operation({
      summary: `Save a ${kind}, in place of any that has this name`,
      permission: "write",
      input: inProject.extend({ name, definition }),
      output: saved,
      async handler(context, input) {
        checkCriteria(input.definition);
        const { serial: project, workspace } = await getProject(context, input.project);
        const definition = JSON.stringify(input.definition);
        const row = await context.db.write((tx) =>
          tx
            .insertInto("savedItems")
            .values({
              id: newId(),
              workspace,
              project,
              kind,
              name: input.name,
              definition,
              createdAt: nowMicros(),
            })
            .onConflict((taken) => taken.columns(["project", "kind", "name"]).doUpdateSet({ definition }))
            .returningAll()
            .executeTakeFirstOrThrow(),
        );
        return toSaved(row);
      },
    }),

    delete: operation({
      summary: `Delete a saved ${kind}`,
      permission: "write",
      input: byId,
      output: nothing,
      async handler({ db, workspace }, { id }) {
        await db.write((tx) =>
          tx
            .deleteFrom("savedItems")
            .where("id", "=", id)
            .where("kind", "=", kind)
            .where("workspace", "=", workspace)
            .returning("id")
            .executeTakeFirstOrThrow(() => notFound(`Saved ${kind} ${id}`)),
        );
        return {};
      },
    }),
  };
}

export const viewOperations = savedOperations(
  "view",
  runCriteria.extend({
    order: runOrder.optional(),
    columns: z.array(name).max(limits.filterTerms).optional(),
    period: name.optional().describe("How far back it looks, such as 7d"),
  }),
);
