"""An old shape beside a new one: how they differ, and which shapes inside them to compare next."""

from collections.abc import Iterator
from typing import NamedTuple

from refsync.diff import limits
from refsync.diff.changes import REMOVED, Difference, added, narrowed, requirement, widened
from refsync.diff.forms import FAMILIES, Forms, families
from refsync.diff.matching import match, tag
from refsync.model.names import Name
from refsync.schema.keywords import REMOTE, Node
from refsync.schema.shape import Shape
from refsync.schema.typenames import type_name

# No rule says which way a change inside these goes.
_CONDITIONS = ("if", "then", "else", "not", "contains", "propertyNames", "contentSchema")
_UNRULED = (REMOTE, "format", "dependentRequired", "minContains", "maxContains")


class Inner(NamedTuple):
    name: Name
    """What it adds to the outer name."""
    old: Node | None
    new: Node | None
    condition: str = ""
    """The keyword, if the two are conditions rather than values."""


Found = Iterator[Difference | Inner]


def compare_pair(old: Shape, new: Shape, old_forms: Forms, new_forms: Forms) -> Found:
    before, after = _by_family(old_forms.of(old)), _by_family(new_forms.of(new))
    if before.keys() != after.keys():
        detail = f"type was `{type_name(old)}`, is now `{type_name(new)}`"
        yield Difference(
            "changed", detail, bool(before.keys() - after.keys()), bool(after.keys() - before.keys())
        )
    for family in (name for name in before if name in after):
        if family not in ("array", "object"):
            yield from limits.scalars(before[family], after[family], family)
            if len(before[family]) == len(after[family]) == 1 and family != "null":
                yield from _unruled(before[family][0], after[family][0])
            continue
        matching = match(before[family], after[family], old_forms, new_forms)
        for a, b in matching.pairs:
            if a.values is not None or b.values is not None:
                yield from limits.scalars([a], [b], family)
            yield from limits.limits(a, b, family)
            yield from (_object if family == "object" else _array)(a, b)
            yield from _unruled(a, b)
        if matching.certain:
            yield from (narrowed(f"can no longer be {_form_name(form)}") for form in matching.dropped)
            yield from (widened(f"can now be {_form_name(form)}") for form in matching.gained)
        elif matching.dropped or matching.gained:
            yield Difference("unclassified", f"its {family} alternatives changed")


def _by_family(forms: list[Shape]) -> dict[str, list[Shape]]:
    allowed = [(form, families(form)) for form in forms]
    groups = {name: [form for form, names in allowed if name in names] for name in FAMILIES}
    return {name: group for name, group in groups.items() if group}


def _form_name(form: Shape) -> str:
    if tag(form) or not form.properties:
        return f"the form with {tag(form)}" if tag(form) else f"`{type_name(form)}`"
    return "the form with " + ", ".join(f"`{name}`" for name in sorted(form.required or form.properties)[:4])


def _object(old: Shape, new: Shape) -> Found:
    before, after, was_required, is_required = old.properties, new.properties, old.required, new.required
    had, has = _conditional_keys(old), _conditional_keys(new)
    for key in sorted((had.keys() | has.keys()) - before.keys() - after.keys()):
        if key not in had or key not in has:
            yield (REMOVED if key in had else added()).under(Name().key(key))
        elif len(had[key]) == len(has[key]) == 1:
            yield Inner(Name().key(key), had[key][0], has[key][0])
    for key in sorted(before.keys() | after.keys() | was_required | is_required):
        name = Name().key(key)
        if key in before and key not in after:
            moved = key in has
            yield (
                Difference("unclassified", "now depends on a condition", name=name)
                if moved
                else REMOVED.under(name)
            )
        elif key in after and key not in before:
            yield added(required=key in is_required and key not in was_required).under(name)
        else:
            yield from (each.under(name) for each in requirement(key in was_required, key in is_required))
            yield Inner(name, before.get(key), after.get(key))
    if (old.additional is False) != (new.additional is False):
        # In an output, other keys are like added fields, which break nothing.
        closed = new.additional is False
        was_map = isinstance(old.additional, dict) and bool(old.additional)
        detail = "other keys are no longer allowed" if closed else "other keys are now allowed"
        yield Difference("changed", detail, closed, closed and was_map)
    elif old.additional or new.additional:
        yield Inner(Name().any_key(), old.additional, new.additional)
    if old.patterns.keys() != new.patterns.keys():
        yield Difference("unclassified", "the patterns of its keys changed")
    yield from (
        Inner(Name().any_key(), node, new.patterns[p])
        for p, node in old.patterns.items()
        if p in new.patterns
    )


def _conditional_keys(form: Shape) -> dict[str, list[Node]]:
    """The keys that its `then` and `else` describe, with each description."""
    found: dict[str, list[Node]] = {}
    for branch in list(form.possible())[1:]:
        for key, node in branch.properties.items():
            found.setdefault(key, []).append(node)
    return found


def _array(old: Shape, new: Shape) -> Found:
    for index in range(max(len(old.prefix), len(new.prefix))):
        a, b = (each.prefix[index] if index < len(each.prefix) else each.items for each in (old, new))
        yield Inner(Name().item(index), a, b)
    if old.items is not None or new.items is not None:
        yield Inner(Name().item(), old.items, new.items)


def _unruled(old: Shape, new: Shape) -> Found:
    for keyword in _UNRULED:
        if detail := limits.keyword_change(keyword, old, new):
            yield Difference("unclassified", detail)
    before, after = _conditions(old), _conditions(new)
    if [keyword for keyword, _ in before] != [keyword for keyword, _ in after]:
        yield Difference("unclassified", "its conditions changed")
    else:
        yield from (Inner(Name(), a, b, keyword) for (keyword, a), (_, b) in zip(before, after, strict=True))


def _conditions(form: Shape) -> list[tuple[str, Node]]:
    found = [(keyword, node) for keyword in _CONDITIONS for node in form.every(keyword)]
    found += [
        (f"dependentSchemas.{key}", each[key])
        for each in form.every("dependentSchemas")
        for key in sorted(each)
    ]
    return found + [(keyword, node) for keyword, nodes in form.choices for node in nodes]
