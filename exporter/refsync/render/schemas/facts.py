"""What a page says about one form of a value."""

from collections.abc import Callable, Iterator

from refsync.markdown.descriptions import summary
from refsync.render.dialects.markdown import Dialect
from refsync.render.items import Fact, PageItem, Point, Topic
from refsync.render.schemas.forms import Form
from refsync.render.schemas.wording import condition, limits, remote
from refsync.schema.keywords import KNOWN, REMOTE, Node, is_shown
from refsync.schema.shape import MISSING, Shape, Value
from refsync.schema.typenames import TypeNames
from refsync.spelling import squash

KeyLink = Callable[[str], str]

_BRIEF = 400
_SUBJECTS = {"propertyNames": "each key", "contains": "some item", "contentSchema": "its content"}


class Describer:
    """Fills in items. `refer` gives the fact that stands for a linked shape."""

    def __init__(self, write: Dialect, refer: Callable[[str], Fact]) -> None:
        self._write, self._refer, self._type_name = write, refer, TypeNames()

    def describe(self, item: PageItem, form: Form, key_link: KeyLink, *, nested: bool = False) -> None:
        """`nested` is for an alternative, whose keys are shown together with those of its siblings."""
        shape = form.shape
        whole = shape if shape.keywords is form.node and not shape.links else Shape(form.node, shape.shapes)
        item.type = self._type_name(whole)
        item.description = _description(shape)
        item.deprecated = shape.deprecated or whole.deprecated
        item.stated_default = shape.default
        if shape.links:  # a key that only links still says what it is for, briefly enough to stay linear
            item.description = item.description or _opening(whole.description)
            if not item.has_default and whole.default is not MISSING and len(str(whole.default)) < _BRIEF:
                item.stated_default = whole.default
        item.facts += self._facts(form, key_link, item.trusted, nested)

    def examples(self, shape: Shape) -> Fact:
        """For a value that has no place of its own in a config file."""
        return Fact(Topic.EXAMPLES, ", ".join(map(self._write.value, shape.examples)))

    def _facts(self, form: Form, key_link: KeyLink, trusted: bool, nested: bool) -> Iterator[Fact]:
        def point(form: Form) -> Point:
            self.describe(item := PageItem(trusted=trusted), form, key_link, nested=True)
            label = form.label[:1].upper() + form.label[1:]
            shown = "" if label and item.type in ("any", "object") else write.code(item.type)
            said = item.point(write, ", ".join(filter(None, [label, shown])))
            only_keys = [fact.topic for fact in said.facts] == [Topic.KEYS]
            return Point(said.head) if only_keys and not (label or said.said) else said

        shape, write = form.shape, self._write
        if form.values is not None:
            yield self._values(form.values, trusted)
        if bounds := limits(shape, write):
            yield Fact(Topic.LIMITS, "; ".join(bounds))
        yield from dict.fromkeys(map(self._refer, shape.links))
        if nested and shape.properties:
            yield Fact(Topic.KEYS, ", ".join(map(key_link, sorted(shape.properties))))
        yield from self._rules(shape, nested)
        for keyword, forms in form.choices:
            if all(each.shape.keywords.keys() == {"required"} and not each.shape.links for each in forms):
                sets = (" and ".join(map(write.code, sorted(each.shape.required))) for each in forms)
                yield Fact(Topic.EXACTLY_ONE if keyword == "oneOf" else Topic.AT_LEAST_ONE, "; ".join(sets))
                continue
            points = [point(each) for each in forms]
            if any(each.said or each.facts for each in points):  # else the type has said it all
                bare = (Point(write.code(self._type_name(Shape(f.node, shape.shapes)))) for f in forms)
                yield Fact(
                    Topic.FORMS,
                    points=[p if p.said or p.facts else b for p, b in zip(points, bare, strict=True)],
                )
        cases = [(case, point(case)) for case in form.cases]
        if points := [
            p
            for case, p in cases
            if p.said or p.facts or self._type_name(Shape(case.node, shape.shapes)) != "any"
        ]:
            yield Fact(Topic.CONDITIONS, points=points)
        if nested and shape.examples:
            yield self.examples(shape)
        if unknown := [k for k in sorted(shape.keywords.keys() - KNOWN) if is_shown(k, shape.keywords[k])]:
            yield Fact(
                Topic.KEYWORDS,
                ", ".join(f"{write.code(k)}: {write.value(shape.keywords[k])}" for k in unknown),
            )

    def _values(self, values: list[Value], trusted: bool) -> Fact:
        write = self._write
        if not values:
            return Fact(Topic.VALUES, "none is allowed")
        topic = Topic.ONE_OF if len(values) > 1 else Topic.ALWAYS
        if not any(each.description or each.spellings for each in values):
            return Fact(topic, ", ".join(dict.fromkeys(write.value(each.value) for each in values)))

        def point(each: Value) -> Point:
            others = f" (or {write.names(each.spellings)}, in any case)" if each.spellings else ""
            return Point(write.value(each.value) + others, write.blocks(each.description, trusted))

        return Fact(topic, points=[point(each) for each in values])

    def _rules(self, shape: Shape, nested: bool) -> Iterator[Fact]:
        """What a schema demands of a value as a whole, beyond what its keys say for themselves."""
        write = self._write
        for url in shape.every(REMOTE):
            yield Fact(Topic.DEFINED_AT, remote(url, write))
        if "required" in shape.keywords:
            required = shape.required if nested else shape.required - shape.properties.keys()
            yield from [Fact(Topic.REQUIRES, write.names(sorted(required)))] if required else ()
        for needs in filter(None, shape.every("dependentRequired")):
            rules = (f"{write.code(key)} requires {write.names(needs[key])}" for key in sorted(needs))
            yield Fact(Topic.RULE, "; ".join(rules))
        if shape.is_leaf:
            return
        for key in shape.every("discriminator"):
            yield Fact(Topic.TAG, write.code(key))
        for node in shape.every("not"):
            yield Fact(Topic.INVALID_IF, self._explained(node, shape, "it"))
        for keyword, subject in _SUBJECTS.items():
            for node in shape.every(keyword):
                if node not in (True, {}, {"type": "string"}) or keyword == "contains":
                    yield Fact(Topic.RULE, self._explained(node, shape, subject))
        if open_patterns := [pattern for pattern, node in shape.patterns.items() if node in (True, {})]:
            yield Fact(Topic.OTHER_PATTERNS, write.names(open_patterns))
        if shape.additional is False:
            by_pattern = shape.patterns and not shape.properties
            limit = "only names that match its pattern" if by_pattern else "no other keys"
            yield Fact(Topic.LIMITS, limit) if nested else Fact(Topic.CLOSED, "not allowed")
        if shape.items is False:
            yield Fact(Topic.LIMITS, f"at most {len(shape.prefix)} items")

    def _explained(self, node: Node, shape: Shape, subject: str) -> str:
        """A condition, and the reason that its schema gives."""
        reason = self._write.blocks(" ".join(shape.view(node).description.split()))
        return ". ".join([condition(node, shape, self._write, subject), *reason])


def _description(shape: Shape) -> str:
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


def _opening(description: str) -> str:
    first = description.strip().partition("\n\n")[0]
    return first if len(first) < _BRIEF else summary(first)
