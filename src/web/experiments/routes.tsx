import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import type { NavigationEntry } from "../frame/navigation.ts";
import { appRoute } from "../frame/routes.tsx";
import { searchParameters } from "../frame/search.ts";
import { parameterNames } from "./parameters.ts";

export const navigation: NavigationEntry[] = [];

export const routes = [
  // The link that the SDKs print, for one experiment or several.
  createRoute({
    getParentRoute: () => appRoute,
    path: "/datasets/$datasetId/compare",
    validateSearch: searchParameters(...parameterNames),
    component: lazyRouteComponent(() => import("./experiment-page.tsx"), "ExperimentPage"),
  }),
];
