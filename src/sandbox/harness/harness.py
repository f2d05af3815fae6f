"""Runs one evaluator's rows, on Pyodide or CPython. The exchange is described in protocol.ts."""

import asyncio
import dataclasses
import datetime
import decimal
import functools
import inspect
import io
import json
import linecache
import numbers
import random
import sys
import traceback
import types

FILE_NAME = "evaluator.py"
OUT_OF_MEMORY_EXIT_CODE = 86


def preload():
    """Imports what evaluators often need, so that a snapshot holds it already compiled."""
    import collections, difflib, hashlib, math, re, statistics, string, typing, unicodedata  # noqa


def serve(marker):
    """Answers requests until there are no more, and returns the exit code."""
    # Every child restored from a snapshot would otherwise draw the same numbers.
    random.seed()
    sys.set_int_max_str_digits(0)
    requests = open(0, "rb", buffering=1 << 16, closefd=False)
    replies = open(1, "wb", closefd=False)
    printed = open(1, "w", buffering=1, encoding="utf-8", errors="backslashreplace", closefd=False)
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), printed, printed

    def reply(text):
        if not printed.closed:
            printed.flush()
        replies.write(f"{marker}{text}\n".encode())
        replies.flush()

    try:
        reply("{}")
        namespace, load_failure = load(decode(requests.readline().decode()))
        reply("{}")
        # Through `map`, each row enters the interpreter anew. WebAssembly only switches to its optimised
        # code on entry, so rows run in this frame would stay on the slow code that it started with.
        for _ in map(lambda line: reply(load_failure or answer(namespace, line)), requests):
            pass
    except MemoryError:
        return OUT_OF_MEMORY_EXIT_CODE
    return 0


def load(code):
    # Registered as a module, where dataclasses and pickle look for it.
    module = sys.modules["evaluator"] = types.ModuleType("evaluator")
    linecache.cache[FILE_NAME] = (len(code), None, [f"{line}\n" for line in code.split("\n")], FILE_NAME)
    try:
        exec(compile(code.removeprefix("\ufeff"), FILE_NAME, "exec"), vars(module))
    except BaseException as error:
        return None, describe(error)
    return vars(module), None


def answer(namespace, line):
    try:
        entry_points, args = decode(line.decode())
        for name in entry_points:
            if callable(namespace.get(name)):
                return encode({"value": None if args is None else call(namespace[name], args)})
        return encode({"error": f"The code must define a function named {' or '.join(entry_points)}", "traceback": ""})
    except BaseException as error:
        return describe(error)


def call(function, args):
    required, most, keywords = arity(function)
    positional = args[:most] + [None] * (required - len(args))
    if keywords:
        spare = iter(args[len(positional) :])
        function = functools.partial(function, **{name: next(spare, None) for name in keywords})
    result = function(*positional)
    return asyncio.run(result) if isinstance(result, types.CoroutineType) else result


@functools.lru_cache(maxsize=16)
def arity(function):
    """The least and most positional arguments (None: any number), and the required keyword-only names."""
    parameters = inspect.signature(function).parameters.values()
    positional = [each for each in parameters if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)]
    takes_any = any(each.kind is each.VAR_POSITIONAL for each in parameters)
    keywords = [each.name for each in parameters if each.kind is each.KEYWORD_ONLY and each.default is each.empty]
    return sum(each.default is each.empty for each in positional), None if takes_any else len(positional), keywords


def plain(value):
    """The JSON-like form of a value that `json` does not know."""
    pandas = sys.modules.get("pandas")
    if pandas and (value is pandas.NA or value is pandas.NaT):
        return None
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, (numbers.Real, decimal.Decimal)):
        return float(value)
    if pandas and isinstance(value, pandas.Series) and value.index.inferred_type == "string":
        return value.to_dict()
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, (set, frozenset)):
        return list(value)
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    if dataclasses.is_dataclass(value):
        return dataclasses.asdict(value)
    raise TypeError(f"The evaluator returned a value of type {type(value).__name__}, which is not JSON")


decode = json.JSONDecoder().decode
encode = json.JSONEncoder(default=plain, separators=(",", ":")).encode


def describe(error):
    """The reply for an exception, with the harness's own frames left out."""
    if isinstance(error, MemoryError):
        raise error
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename != FILE_NAME:
        frames = frames.tb_next
    lines = [line for frame, line in traceback.walk_tb(frames) if frame.f_code.co_filename == FILE_NAME]
    if isinstance(error, ModuleNotFoundError):
        # Pyodide's advice on installing packages does not apply here.
        error.__notes__ = []
    summary = traceback.TracebackException(type(error), error, frames)
    message = str(summary)
    if isinstance(error, SyntaxError) and error.filename == FILE_NAME:
        message, lines = error.msg, [error.lineno]
    reason = f"{type(error).__name__}: {message[:500]}" if message else type(error).__name__
    if lines:
        reason += f" (line {lines[-1]})"
    return encode({"error": reason, "traceback": "".join(part[:2000] for part in summary.format())[-16000:]})
