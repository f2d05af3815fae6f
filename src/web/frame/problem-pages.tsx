import { Compass } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonAnchor } from "../ui/button.tsx";
import { EmptyState, ErrorState } from "../ui/states.tsx";
import { Page } from "./page.tsx";

export function NotFoundPage(): ReactNode {
  return (
    <Page title="Not found">
      <EmptyState
        icon={Compass}
        title="There is no page at this address"
        action={<ButtonAnchor href="/">Go to the start page</ButtonAnchor>}
      >
        Check the link for a missing or mistyped part.
      </EmptyState>
    </Page>
  );
}

/** A reload also cures the commonest cause: an upgrade that replaced the files of an open page. */
export function ErrorPage({ error }: { error: unknown }): ReactNode {
  return (
    <Page title="Something went wrong">
      <ErrorState error={error} onRetry={() => location.reload()} />
    </Page>
  );
}
