"""One source over several pages: an index, and a page for each group, section or command."""

import zlib
from dataclasses import replace
from pathlib import PurePosixPath

from refsync.render.items import Group, Outline, PageItem
from refsync.render.names import slug

_INDEXES = ("index", "readme", "_index")


def split(whole: Outline, output: str) -> dict[str, Outline]:
    """Each page's share by its path. The index, which is `output`, comes first."""
    index = whole._replace(items=[], sections={})
    parts: dict[tuple[str, str], Outline] = {}

    def part(key: tuple[str, str], text: str = "", subject: PageItem | None = None) -> list[PageItem]:
        if key not in parts:
            intro = PageItem(description=text, trusted=whole.intro.trusted)
            title = subject.name if subject else key[1]
            parts[key] = index._replace(title=title, intro=intro, items=[], subject=subject)
        return parts[key].items

    for item in whole.items:
        steps, ungrouped = item.path.steps, replace(item, group=Group())
        if item.kind == "command" and steps[1:]:
            part(("item", steps[1].text), subject=None if steps[2:] else ungrouped).append(ungrouped)
        elif item.group.title and item.kind != "command":
            part(("group", item.group.title), item.group.description).append(ungrouped)
        elif (item.children or item.groups) and item.kind != "command":
            part(("item", item.name), subject=item).append(item)
        else:
            index.items.append(item)
    for title, items in whole.sections.items():
        part(("section", title)).extend(items)

    path = PurePosixPath(output)
    folder = path.parent if path.stem.lower() in _INDEXES else path.with_suffix("")
    stems: dict[tuple[str, str], str] = {}
    for key in sorted(parts):  # so that reordering the source renames no page
        stem = slug(key[1]).lower().replace(".", "-")[:100]
        is_free = stem and stem not in _INDEXES and stem not in stems.values()
        stems[key] = stem if is_free else f"{stem or 'page'}-{zlib.crc32(repr(key).encode()) % 0x10000:04x}"
    return {output: index} | {str(folder / f"{stems[key]}{path.suffix}"): part for key, part in parts.items()}
