import * as ls from "langsmith/vitest";
import suite from "./suite.cjs";

suite(ls, "vitest");
