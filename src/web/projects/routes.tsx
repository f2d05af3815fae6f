import { createRoute, lazyRouteComponent, redirect } from "@tanstack/react-router";
import { ListTree } from "lucide-react";
import type { NavigationEntry } from "../frame/navigation.ts";
import { appRoute } from "../frame/routes.tsx";

export const navigation: NavigationEntry[] = [
  { group: "Observe", label: "Projects", icon: ListTree, to: "/projects" },
];

export const routes = [
  createRoute({
    getParentRoute: () => appRoute,
    path: "/",
    beforeLoad: () => {
      throw redirect({ href: "/projects", replace: true });
    },
  }),
  createRoute({
    getParentRoute: () => appRoute,
    path: "/projects",
    component: lazyRouteComponent(() => import("./projects-page.tsx"), "ProjectsPage"),
  }),
];
