import { expect, test } from "vitest";
import { importsScientificPackage } from "./imports.ts";

test.each([
  "import numpy",
  "import os, pandas as pd",
  "import os as o, \\\r\n  scipy.stats\r\n",
  "def f():\n\tfrom sklearn.metrics import (\n f1_score)",
  "try: import jsonschema\nexcept ImportError: pass",
  "x = '#'; import numpy",
  '"""It\'s a docstring."""\nimport numpy',
])("finds the import in %j", (code) => {
  expect(importsScientificPackage(code)).toBe(true);
});

test.each([
  "import json\nnumpy = 1",
  "# import numpy",
  "'''\nimport numpy\n'''",
  'x = "say \\"import pandas\\""',
  "import numpy_like, os as pandas",
  "from mine import numpy",
  "import constructor",
])("finds none in %j", (code) => {
  expect(importsScientificPackage(code)).toBe(false);
});
