import { Outlet } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { QueryView } from "../ui/states.tsx";
import { hasStatus, queryClient, useOperation } from "./api.ts";
import styles from "./frame.module.css";
import { Sidebar } from "./sidebar.tsx";
import { SignIn } from "./sign-in.tsx";

/** Asks for a sign-in in place, so that the link that was followed is still the address afterwards. */
export function AppFrame(): ReactNode {
  const me = useOperation("access.me", {});
  if (hasStatus(me.error, 401)) return <SignIn onSignedIn={() => queryClient.resetQueries()} />;
  return (
    <div className={styles.frame}>
      <QueryView query={me}>
        {() => (
          <>
            <Sidebar />
            <main className={styles.main}>
              <Outlet />
            </main>
          </>
        )}
      </QueryView>
    </div>
  );
}
