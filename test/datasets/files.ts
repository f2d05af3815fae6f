import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { expect } from "vitest";
import { importDataset } from "../../src/client/dataset-files.ts";
import { collect } from "../support/runs.ts";

let imports = 0;

/** Imports into a dataset of its own, and returns the result with its examples. */
export async function imported(server, file, options = {}) {
  const result = await importDataset(server, file, { name: `import ${++imports}`, ...options });
  return { ...result, rows: await contentOf(server, result.id) };
}

export async function contentOf(server, datasetId) {
  const examples = await collect(server.sdk.listExamples({ datasetId }));
  return examples.map(({ inputs, outputs, metadata }) => ({ inputs, outputs, metadata }));
}

export function saved(server, name, content) {
  const path = join(server.dataDirectory, name);
  writeFileSync(path, content);
  return path;
}

/** Runs `plumbline datasets …`, which must succeed, and returns what it prints. */
export async function datasetsCommand(server, ...args) {
  const { code, stdout, stderr } = await server.cli(["datasets", ...args]);
  expect(code, stderr).toBe(0);
  return args.includes("--json") ? JSON.parse(stdout) : stdout;
}

export const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");

/** The least that makes an XLSX file, from `{ sheetName: rows }`. */
export function workbook(sheets) {
  const escaped = (text) => text.replace(/[<&]/g, (found) => `&#${found.charCodeAt(0)};`);
  const cell = (value, at) =>
    typeof value === "string"
      ? `<c r="${at}" t="inlineStr"><is><t xml:space="preserve">${escaped(value)}</t></is></c>`
      : `<c r="${at}" t="${typeof value === "boolean" ? "b" : "n"}"><v>${Number(value)}</v></c>`;
  const row = (cells, y) =>
    `<row r="${y + 1}">${cells.map((value, x) => cell(value, String.fromCharCode(65 + x) + (y + 1))).join("")}</row>`;
  const schemas = "http://schemas.openxmlformats.org";
  const [main, links] = [
    `${schemas}/spreadsheetml/2006/main`,
    `${schemas}/officeDocument/2006/relationships`,
  ];
  const each = (write) =>
    Object.keys(sheets)
      .map((name, index) => write(index + 1, name))
      .join("");
  const files = {
    "xl/workbook.xml": `<workbook xmlns="${main}" xmlns:r="${links}"><sheets>${each((n, name) => `<sheet name="${name}" sheetId="${n}" r:id="r${n}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships xmlns="${schemas}/package/2006/relationships">${each((n) => `<Relationship Id="r${n}" Type="${links}/worksheet" Target="worksheets/sheet${n}.xml"/>`)}</Relationships>`,
  };
  for (const [index, rows] of Object.values(sheets).entries())
    files[`xl/worksheets/sheet${index + 1}.xml`] =
      `<worksheet xmlns="${main}"><sheetData>${rows.map(row).join("")}</sheetData></worksheet>`;
  return Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([path, xml]) => [path, strToU8(xml)]))),
  );
}
