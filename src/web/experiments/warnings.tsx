import type { ReactNode } from "react";
import { pluralize } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import type { Lineup } from "./experiment.ts";
import styles from "./experiments.module.css";

/** What could make the figures mislead. `folded` shows the first, for use above a table. */
export function Warnings({ experiments, comparison, folded }: Lineup & { folded?: boolean }): ReactNode {
  const [first, ...rest] =
    comparison?.warnings ??
    experiments[0].gaps
      .filter(({ status }) => status === "failed" || status === "capped")
      .map(
        ({ evaluator, status, count, reason }) =>
          `"${evaluator}" ${status === "failed" ? "failed" : "was capped"} on ${pluralize(count, "run")}${reason ? `: ${reason}` : "."}`,
      );
  if (!first) return null;
  const others = rest.map((warning) => <p key={warning}>{warning}</p>);
  return (
    <div className={folded ? styles.warnings : undefined}>
      <Notice tone="warning">
        {folded && rest.length > 0 ? (
          <details>
            <summary>
              {first} ({rest.length} more)
            </summary>
            {others}
          </details>
        ) : (
          <>
            <p>{first}</p>
            {others}
          </>
        )}
      </Notice>
    </div>
  );
}
