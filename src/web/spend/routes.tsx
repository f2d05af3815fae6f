import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { Wallet } from "lucide-react";
import type { NavigationEntry } from "../frame/navigation.ts";
import { appRoute } from "../frame/routes.tsx";
import { searchParameters } from "../frame/search.ts";

export const navigation: NavigationEntry[] = [
  { group: "Workspace", label: "Spend", icon: Wallet, to: "/spend" },
];

export const routes = [
  createRoute({
    getParentRoute: () => appRoute,
    path: "/spend",
    validateSearch: searchParameters("period"),
    component: lazyRouteComponent(() => import("./spend-page.tsx"), "SpendPage"),
  }),
];
