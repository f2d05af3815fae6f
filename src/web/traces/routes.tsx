import { createRoute, lazyRouteComponent, redirect } from "@tanstack/react-router";
import type { NavigationEntry } from "../frame/navigation.ts";
import { appRoute } from "../frame/routes.tsx";
import { searchParameters } from "../frame/search.ts";

export const navigation: NavigationEntry[] = [];

export const routes = [
  createRoute({
    getParentRoute: () => appRoute,
    path: "/traces/$runId",
    validateSearch: searchParameters("step"),
    component: lazyRouteComponent(() => import("./trace-page.tsx"), "TracePage"),
  }),
  // The link that the SDKs print.
  createRoute({
    getParentRoute: () => appRoute,
    path: "/projects/p/$projectId/r/$runId",
    beforeLoad: ({ params }) => {
      throw redirect({ href: `/traces/${encodeURIComponent(params.runId)}`, replace: true });
    },
  }),
];
