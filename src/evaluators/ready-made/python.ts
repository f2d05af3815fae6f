/** Checks of one text field, as self-contained Python on the standard library. */
import { parsePath } from "../../lib/path.ts";

/** Without a path, it reads all of the outputs as JSON. */
export const readsField = (
  path: string,
): string => `FIELD = ${JSON.stringify(parsePath(path).map((step) => (/^-?\d+$/.test(String(step)) ? Number(step) : step)))}


def text_of(outputs):
    """The text at FIELD, or None if it is not there."""
    value = outputs
    try:
        for step in FIELD:
            value = value[step if isinstance(value, list) else str(step)]
    except (KeyError, IndexError, TypeError):
        return None
    if value is None or isinstance(value, str):
        return value
    # Spaces in place of escapes, which would join a line's first word to an "n".
    return json.dumps(value, ensure_ascii=False).replace("\\n", " ") if value not in ({}, []) else ""
`;

export const personalData = (key: string, path: string): string => String.raw`import json
import re

${readsField(path)}

def passes_luhn(number):
    digits = [int(digit) * (2 if at % 2 else 1) for at, digit in enumerate(reversed(re.sub(r"\D", "", number)))]
    return sum(digit - 9 if digit > 9 else digit for digit in digits) % 10 == 0


PATTERNS = {
    "an email address": r"[\w.+-]@[\w-]{1,63}\.[A-Za-z]{2}",
    "a phone number": r"(?<![\w+])\+\d(?:[ .-]?\(?\d\)?){8,14}(?!\d)|(?<!\d)(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4}(?!\d)",
    "a social security number": r"(?<![\w-])\d{3}-\d\d-\d{4}(?![\w-])",
    "an IBAN": r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){3,7}(?: ?[A-Z0-9]{1,3})?\b",
}


def perform_eval(run, example=None):
    text = text_of(run.get("outputs"))
    if text is None:
        return {"key": ${JSON.stringify(key)}, "score": None, "comment": "There is no output to check."}
    found = [kind for kind, pattern in PATTERNS.items() if re.search(pattern, text, re.ASCII)]
    if any(map(passes_luhn, re.findall(r"(?<![\w.-])[3-6](?:[ -]?\d){13,15}(?![\w-])", text, re.ASCII))):
        found.append("a card number")
    # The comment names the kinds, and never repeats the data.
    return {"key": ${JSON.stringify(key)}, "score": bool(found), "comment": "It holds " + (", ".join(found) or "none") + "."}
`;
