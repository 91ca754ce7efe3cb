"""What the code around a read says of the variable: its type, its default and whether it must be set."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from refsync.readers.scan.bindings import LOOPING_METHODS, binding_of
from refsync.readers.scan.calls import call_given, method_call, parameters, parts_of, passed, results
from refsync.readers.scan.syntax import Code, Place
from refsync.readers.scan.texts import CLEANERS, UNKNOWN
from refsync.readers.scan.uses import functions_called, local_uses
from refsync.readers.scan.values import COPYING_FUNCTIONS, COPYING_METHODS, Evaluator
from refsync.readers.scanned import FALSE, TRUE

_TYPE_WORDS = {
    "array": re.compile(r"list|tuple|csv|slice|vec"),
    "boolean": re.compile(r"bool(ean|ish)?|true|truthy|flag|strtobool|str2bool|asbool"),
    "integer": re.compile(r"u?int\d*|integer|atoi|[iu](8|16|32|64|128|size)"),
    "number": re.compile(r"float\d*|f32|f64|number"),
}
_KEEPING = CLEANERS | COPYING_METHODS | {"ok", "parse", "unwrap", "expect", "filter", "into_string"}
_UNCONDITIONAL = {"module", "class", "block", "same", "assign", "call", "arguments", "keyword", "member"}
_UNCONDITIONAL |= {"table", "pair"}


class Usage(NamedTuple):
    last: Code
    """The outermost expression that is still the variable's value."""
    type: str | None = None
    """`string` where it is compared with other words than yes and no."""
    default: Any = UNKNOWN


def type_named(text: str) -> str | None:
    """The type that the name of a function or of a type hints at."""
    words = [word.lower() for word in re.split(r"[\W_]|(?<=[a-z])(?=[A-Z])", text)]
    return next((kind for kind, hint in _TYPE_WORDS.items() if any(map(hint.fullmatch, words))), None)


def type_of_call(call: Code) -> str | None:
    parts, types = parts_of(call), call["callee"].get("type")
    name = parts.receiver.text if parts.receiver and parts.name == "new" else parts.name
    return type_named(name + (types.text if types else ""))


def given_default(evaluator: Evaluator, code: Any) -> Any:
    """An empty value is as good as none."""
    value = evaluator.literal(code)
    return UNKNOWN if value in ("", []) else value


def returned_default(evaluator: Evaluator, call: Code, function: Code) -> Any:
    """The argument that a function, which reads or converts a variable, hands back as it is."""
    returned = {each.text for result in results(function) for each in _outcomes(result)}
    found = [given for target, given in list(passed(call, function).items())[1:] if target.text in returned]
    return given_default(evaluator, found[0]) if len(found) == 1 else UNKNOWN


def usage(evaluator: Evaluator, read: Code) -> Usage:
    """From the expression around the read, and then from the uses of the name that it is assigned to."""
    direct = _around(evaluator, read)
    part, holder = direct.last.position()
    if part != "value" or holder.form not in ("assign", "declare"):
        return direct
    target = holder["target"].bare
    names = target.children if target.form == "several" else [target]
    later = [list(_later_uses(name)) for name in names]
    usages = [_around(evaluator, use) for use in later[0]]
    # `bool(token)` only asks whether it is set.
    types = {u.type for u in usages if u.type and not u.last.text.startswith(("bool(", "Boolean("))}
    declared = type_named(holder["type"].text) if holder.get("type") else None
    tested = [holder, *(use for uses in later for use in uses)]
    defaults = [direct.default, *(_when_unset(evaluator, use, names[0], usages) for use in tested)]
    defaults += [each.default for each in usages if len(usages) == 1]
    return Usage(
        direct.last,
        direct.type or (types.pop() if len(types) == 1 else None) or declared,
        next((each for each in defaults if each is not UNKNOWN), UNKNOWN),
    )


def always_runs(code: Code) -> bool:
    """At import, under no condition. A guard that exits earlier requires the variable too."""
    return all(each.form in _UNCONDITIONAL for each in code.parent.outwards())


def tried_before(read: Code) -> list[Place]:
    """The `A` of `A or B` and of `get(A, get(B))`, and what is tried before that in turn."""
    found, code = [], read
    while True:
        part, holder = code.wrapped.position()
        call = call_given(code)
        if holder.form == "or" and part == "right":
            first = code = holder
            while first.form == "or":
                first = first["left"].bare
        elif call and parts_of(call).arguments[1:2] == [code]:
            first = code = call
        else:
            break
        found.append(first.place)
    while holder.form == "or":
        part, holder = holder.wrapped.position()
    # `if A or B:` asks whether either is set, and does not make them one value.
    return [] if part == "test" or read.form == "contains" else found


def _around(evaluator: Evaluator, code: Code) -> Usage:
    kind, default = None, UNKNOWN
    while True:
        code, hinted, fallback = code.wrapped, None, UNKNOWN
        part, holder = code.position()
        method, call = method_call(code), call_given(code)
        if holder.form == "or":
            fallback = given_default(evaluator, holder["right"]) if part == "left" else UNKNOWN
        elif part == "left" and holder.form in ("equal", "unequal"):
            return Usage(code, kind or _type_compared(evaluator, holder["right"]), default)
        elif part == "key" and holder.form in ("contains", "lacks"):
            return Usage(code, kind or _type_compared(evaluator, holder["object"]), default)
        elif method and parts_of(method).name in _KEEPING:
            holder, hinted = method, type_of_call(method)
        elif method and parts_of(method).name in LOOPING_METHODS and (hinted := _mapped(evaluator, method)):
            holder = method
        elif call and (parts := parts_of(call)).arguments[:1] == [code]:
            if parts.name == "includes" and parts.receiver:
                return Usage(code, kind or _type_compared(evaluator, parts.receiver), default)
            holder, hinted = call, type_of_call(call)
            if hinted == "array" or not (hinted or parts.name in CLEANERS | COPYING_FUNCTIONS):
                return Usage(code, kind, default)
            for function in functions_called(evaluator.project, call) if parts.arguments[1:] else ():
                fallback = returned_default(evaluator, call, function)
        else:
            return Usage(code, kind, default)
        code, kind, default = holder, kind or hinted, fallback if default is UNKNOWN else default


def _mapped(evaluator: Evaluator, call: Code) -> str | None:
    """The type in `.map(|text| text == "1")`."""
    names = [p.target for f in parts_of(call).arguments if f.form == "function" for p in parameters(f)]
    types = (_around(evaluator, use).type for name in names for use in _later_uses(name))
    return next((kind for kind in types if kind != "string"), None)


def _type_compared(evaluator: Evaluator, other: Code) -> str | None:
    words = {str(each).lower() for each in evaluator.items(other) if each is not None} - {""}
    if words & (TRUE | FALSE) and words <= TRUE | FALSE | {"y", "n", "t", "f"}:
        return "boolean"
    return "string" if words else None


def _later_uses(name: Code) -> Iterator[Code]:
    """Those that surely have this value: a name that is assigned again may hold anything."""
    binding = binding_of(name) if name.form == "name" else None
    for use in local_uses(binding) if binding else ():
        between = name.file.source[name.node.end_byte : use.node.start_byte]
        indent = name.node.start_point[1]
        if re.search(rb"\n[ \t]{0,%d}%s\s*=[^=].*\n" % (indent, re.escape(name.text.encode())), between):
            return
        if use.node.start_byte > name.node.start_byte:
            yield use


def _when_unset(evaluator: Evaluator, use: Code, name: Code, usages: list[Usage]) -> Any:
    """The value that `if not value: value = 1` puts in its place, or that is returned or chosen instead."""
    is_set, (part, holder) = True, use.wrapped.position()
    while holder.form == "not" or (holder.form in ("equal", "unequal") and part == "left"):
        if holder.form != "not" and evaluator.values(holder["right"]) not in ([""], [None]):
            return UNKNOWN
        is_set, (part, holder) = is_set == (holder.form == "unequal"), holder.wrapped.position()
    if part != "test":
        return UNKNOWN
    kept = {each.last.bare for each in usages}
    branch = holder.get("else" if is_set else "then")
    only = (
        branch.children[0].bare if branch and branch.form == "block" and len(branch.children) == 1 else branch
    )
    if only and only.form == "assign" and only["target"].text == name.text:
        return given_default(evaluator, only.get("value"))
    function = holder.enclosing("function")
    is_statement = holder["then"].form in ("block", "return") and not holder["then"].get("value")
    returned = results(function) if function and (is_statement or holder["then"].form == "return") else []
    outcomes = returned or list(_outcomes(holder))
    others = [each for each in outcomes if each not in kept]
    return given_default(evaluator, others[0]) if len(outcomes) == 2 and len(others) == 1 else UNKNOWN


def _outcomes(code: Code) -> Iterator[Code]:
    code = code.bare
    inner = [each for part in ("then", "else") for each in code.all(part)]
    inner += code.all("value") if code.form == "block" else []
    yield from (each for branch in inner for each in _outcomes(branch)) if inner else [code]
