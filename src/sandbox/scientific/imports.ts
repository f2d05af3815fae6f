/** Names on PyPI, by the name that code imports. */
export const scientificPackages = {
  numpy: "numpy",
  pandas: "pandas",
  scipy: "scipy",
  sklearn: "scikit-learn",
  jsonschema: "jsonschema",
};

const commentOrString =
  /#.*|("""|''')(?:\\[\s\S]?|[^\\])*?(?:\1|$)|(["'])(?:\\[\s\S]?|[^\\\n])*?(?:\2|\n|$)/g;
const importStatement = /\bfrom[ \t]+([\w.]+)[ \t]+import\b|\bimport[ \t]+([\w., \t]+)/g;

/** Whether an `import` statement anywhere in this Python code names one of the packages. */
export function importsScientificPackage(code: string): boolean {
  const statements = code.replace(commentOrString, "\n").replace(/\\\r?\n/g, " ");
  return [...statements.matchAll(importStatement)]
    .flatMap(([, source, list]) => (source ?? list ?? "").split(","))
    .some((name) => Object.hasOwn(scientificPackages, name.trim().split(/[. \t]/)[0] ?? ""));
}
