import type { Scope } from "../access/context.ts";
import type { Budget } from "../spend/meter.ts";
import type { Definition, Resolved } from "./definition.ts";
import type { Outcome } from "./outcome.ts";
import type { Needs, Subject } from "./subject.ts";

/** An evaluator at one moment: a stored version, or a draft that is being tried. */
export interface Version<Kind extends Definition = Definition> {
  id: string;
  /** Empty for a draft of a new evaluator. */
  evaluatorId: string;
  definition: Kind;
  resolved: Resolved;
}

/** Tests, dry runs, live traffic, experiments and backfills all go through this. It stores no score. */
export interface Evaluator {
  needs: Needs;
  evaluate(subject: Subject, signal?: AbortSignal): Promise<Outcome>;
}

/** What a kind of evaluator must supply. `kinds.ts` lists them. */
export interface EvaluatorKind<Kind extends Definition> {
  /** Looks up what the definition refers to. Throws a 4xx if it cannot work. Runs before each batch, so it is quick. */
  resolve(scope: Scope, definition: Kind, name: string): Promise<Omit<Resolved, "name">>;
  /** Slower checks, made when a person saves it. */
  check?(scope: Scope, version: Version<Kind>): Promise<void>;
  open(scope: Scope, version: Version<Kind>, budget: () => Promise<Budget>): Promise<Evaluator>;
}
