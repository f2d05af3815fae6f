import { createRootRouteWithContext, createRoute, redirect } from "@tanstack/react-router";
import { signIn } from "../../client/client.ts";
import { messageOf } from "../../lib/errors.ts";
import { connection } from "./api.ts";
import { AppFrame } from "./app-frame.tsx";
import type { NavigationEntry } from "./navigation.ts";
import { NotFoundPage } from "./problem-pages.tsx";
import { SignIn } from "./sign-in.tsx";

export const rootRoute = createRootRouteWithContext<{ navigation: NavigationEntry[] }>()();

/** The parent of every page that has the sidebar. */
export const appRoute = createRoute({ getParentRoute: () => rootRoute, id: "app", component: AppFrame });

/** A sign-in link carries its token after the `#`, which browsers send to no server. */
export const signInRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: "/sign-in",
  async loader({ location }) {
    const token = new URLSearchParams(location.hash).get("token");
    if (token) await signIn(connection, { kind: "link", token });
    throw redirect({ href: "/", replace: true });
  },
  errorComponent: ({ error }) => (
    <SignIn problem={messageOf(error)} onSignedIn={() => location.replace("/")} />
  ),
});

export const frameRoutes = [
  createRoute({ getParentRoute: () => appRoute, path: "$", component: NotFoundPage }),
  // The SDKs print links under their tenant. Every page answers there too.
  createRoute({
    getParentRoute: () => appRoute,
    path: "/o/$tenant/$",
    beforeLoad: ({ location }) => {
      throw redirect({ href: location.href.replace(/^\/o\/[^/?#]+\/*/, "/"), replace: true });
    },
  }),
];
