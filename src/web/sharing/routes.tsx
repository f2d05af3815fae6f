import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { rootRoute } from "../frame/routes.tsx";
import { searchParameters } from "../frame/search.ts";

/** Pages that need no sign-in, and so stand outside the frame. */
export const publicRoutes = [
  createRoute({
    getParentRoute: () => rootRoute,
    path: "/public/$token/r",
    validateSearch: searchParameters("step"),
    component: lazyRouteComponent(() => import("./shared-trace-page.tsx"), "SharedTracePage"),
  }),
  createRoute({
    getParentRoute: () => rootRoute,
    path: "/public/$token/d",
    validateSearch: searchParameters("example"),
    component: lazyRouteComponent(() => import("./shared-dataset-page.tsx"), "SharedDatasetPage"),
  }),
];
