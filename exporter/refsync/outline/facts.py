"""What a page says about one form of a value."""

from collections.abc import Callable, Iterator

from refsync.markdown import inline
from refsync.markdown.blocks import bullets
from refsync.markdown.descriptions import summary
from refsync.outline import wording
from refsync.outline.forms import Form
from refsync.outline.items import Fact, Item, as_blocks, own_facts
from refsync.outline.rules import rules
from refsync.schema.keywords import KNOWN, is_shown
from refsync.schema.shape import MISSING, Shape, Value
from refsync.schema.typenames import TypeNames
from refsync.spelling import squash

_BRIEF = 400


class Describer:
    """Fills in items. `refer` gives the fact that stands for a linked shape, and `key` a link to a key."""

    def __init__(self, types: TypeNames, refer: Callable[[str], Fact], key: Callable[[str], str]) -> None:
        self._type_name, self._refer, self._key = types, refer, key

    def describe(self, item: Item, form: Form, *, nested: bool = False) -> None:
        shape = form.shape
        whole = shape if shape.keywords is form.node and not shape.links else Shape(form.node, shape.shapes)
        item.type = self._type_name(whole)
        item.description = description(shape)
        item.deprecated = shape.deprecated or whole.deprecated
        item.stated_default = shape.default
        if shape.links:  # a key that only links still says what it is for, briefly enough to stay linear
            item.description = item.description or _opening(whole.description)
            if not item.has_default and whole.default is not MISSING and len(str(whole.default)) < _BRIEF:
                item.stated_default = whole.default
        item.facts += self._facts(form, nested)

    def _facts(self, form: Form, nested: bool) -> Iterator[Fact]:
        shape = form.shape
        if form.values is not None:
            yield _values(form.values)
        if limits := wording.limits(shape):
            yield Fact("Limits", "; ".join(limits))
        if shape.links:
            yield from dict.fromkeys(map(self._refer, shape.links))
        if nested and shape.properties:
            yield Fact("Keys", ", ".join(map(self._key, shape.properties)))
        yield from rules(shape, nested)
        for keyword, forms in form.choices:
            yield from self._choice(keyword, forms)
        if cases := [blocks for case in form.cases if (blocks := self._bullet(case, typed=False))]:
            yield Fact("Conditions", bullets=bullets(cases))
        if nested and shape.examples:
            yield examples_fact(shape)
        if not KNOWN.issuperset(shape.keywords):
            yield from _unknown(shape)

    def _choice(self, keyword: str, forms: list[Form]) -> Iterator[Fact]:
        how_many = "exactly one" if keyword == "oneOf" else "at least one"
        if all(form.shape.keywords.keys() == {"required"} and not form.shape.links for form in forms):
            sets = (" and ".join(map(inline.code, sorted(form.shape.required))) for form in forms)
            yield Fact(f"Requires {how_many} of", "; ".join(sets))
            return
        written = [self._bullet(form, typed=True) for form in forms]
        if any(written):  # else the type has said it all
            types = ([inline.code(self._type_name(Shape(f.node, f.shape.shapes)))] for f in forms)
            listed = dict.fromkeys(tuple(blocks or bare) for blocks, bare in zip(written, types, strict=True))
            yield Fact("Forms", bullets=bullets(listed))

    def _bullet(self, form: Form, *, typed: bool) -> list[str]:
        """Nothing, if there is no more to say than the type."""
        self.describe(item := Item(), form, nested=True)
        facts = own_facts(item)
        if not form.label and len(facts) == 1 and facts[0].label == "Keys" and not item.description:
            return []
        if not facts and not item.description and (typed or item.type == "any"):
            return []
        label = form.label[:1].upper() + form.label[1:]
        shown = "" if label and item.type in ("any", "object") else inline.code(item.type)
        head = f"{label}, {shown}" if label and shown else label or shown
        return as_blocks(head, item.description, facts)


def description(shape: Shape) -> str:
    """The nearest title and each different description: the key's own, then its shape's."""
    said = shape.every("description")
    if len(said) < 2 and "title" not in shape.keywords:
        return shape.description
    if title := shape.keywords.get("title"):
        said = said if any(squash(title) in squash(text) for text in said) else [title, *said]
    kept: list[str] = []
    for text in said:
        if not any(text.strip() in earlier for earlier in kept):
            kept.append(text)
    return "\n\n".join(kept)


def examples_fact(shape: Shape) -> Fact:
    """For a value that has no place of its own in a config file."""
    return Fact("For example", ", ".join(map(inline.value, shape.examples)))


def _opening(description: str) -> str:
    first = description.strip().partition("\n\n")[0]
    return first if len(first) < _BRIEF else summary(first)


def _values(values: list[Value]) -> Fact:
    if not values:
        return Fact("Values", "none is allowed")
    label = "One of" if len(values) > 1 else "Always"
    if not any(each.description or each.spellings for each in values):
        return Fact(label, ", ".join(dict.fromkeys(inline.value(each.value) for each in values)))

    def head(each: Value) -> str:
        others = f" (or {wording.names(each.spellings)}, in any case)" if each.spellings else ""
        return inline.value(each.value) + others

    return Fact(label, bullets=bullets(as_blocks(head(each), each.description, []) for each in values))


def _unknown(shape: Shape) -> Iterator[Fact]:
    shown = {key: value for key, value in shape.keywords.items() if key not in KNOWN and is_shown(key, value)}
    if shown:
        yield Fact(
            "Also", ", ".join(f"{inline.code(key)}: {inline.value(shown[key])}" for key in sorted(shown))
        )
