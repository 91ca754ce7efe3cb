"""`dead-path`: a file in one of the repository's own folders that is not there."""

import posixpath
import re
from collections.abc import Iterator

from refsync.findings import Finding
from refsync.pages.page import OPAQUE, Page, Passage, Span
from refsync.rules.context import Context
from refsync.rules.problems import Problem
from refsync.rules.repository import Repository

RULE = "dead-path"

_PATH = re.compile(r"(?:\./)?((?:[\w.@-]+/)+[\w.-]*\w\.[A-Za-z]\w{0,5})(?::\d[\d:-]*|::[\w:]+|#L\d\S*)?")
_STAND_IN = re.compile(
    r"(?:^|[/_.-])(?:my|your|some|foo|bar|baz|xx+|xyz|new|example|sample|name|x)(?![a-z])|\.\.|[A-Z]{3}[/_.]"
)
# The reader's own project has these too.
_EVERYONES = frozenset(
    """
    .changeset .circleci .claude .config .cursor .devcontainer .github .husky .vscode actions agents api app
    apps assets bin build cmd commands components config content core css data dist doc docs e2e example
    examples hooks images include integration internal java js lib main migrations models modules package
    packages pages pkg plugins public resources routes rules schema schemas script scripts server skills
    spec src static styles tasks templates test tests tools types unit utils web workflows
    """.split()  # noqa: SIM905
)
_FOR_CONTRIBUTORS = re.compile(
    r"contribut|develop|architect|internals|hacking|maintain|agents\.md|claude\.md", re.I
)
_NOT_YET_THERE = re.compile(
    r"\b(?:creat|generat|writ|sav|add|captur|produc|output|scaffold|renam|mov|copy|delet|remov|implement(?!e|a))\w*"
    r"|\b(?:your|new|e\.g|example|such as|like|suppose|say|if|would|will|not|no)\b",
    re.IGNORECASE,
)


def check(page: Page, context: Context) -> Iterator[Finding]:
    repository = context.repository
    for passage in (passage for passage in page.passages if OPAQUE in passage.text):
        for index, span in passage.code.items():
            match = _PATH.fullmatch(span.text) if "/" in span.text else None
            if not (
                match and _is_absent(path := match[1], repository) and _is_own(path, span, page, repository)
            ):
                continue
            if not (_is_to_be_made(path, passage, index, page) or repository.may_make(path)):
                yield _problem(path, repository).at(RULE, span, *match.span(1))


def may_occur(text: str) -> bool:
    """A quick look, which spares a page from being parsed when no other rule needs it."""
    return re.search(r"/[\w.-]+\.\w+(?:[:#][\w:-]+)?(?:`|</code>)", text) is not None


def _is_absent(path: str, repository: Repository) -> bool:
    if path.partition("/")[0] not in repository.folders or _STAND_IN.search(path):
        return False
    # A page may name a file from the folder of one package.
    return not any(f"/{each}".endswith(f"/{path}") for each in repository.named(posixpath.basename(path)))


def _is_own(path: str, span: Span, page: Page, repository: Repository) -> bool:
    """Whether the page means this repository, and not its reader's."""
    folder = posixpath.dirname(path)
    while folder not in repository.folders:
        folder = posixpath.dirname(folder)
    if folder.startswith(".") and folder.count("/") == 0:  # such as `.acme/`, which users have too
        return False
    suffix = posixpath.splitext(path)[1]
    alike = [each for each in repository.paths if each.endswith(suffix) and each.startswith(f"{folder}/")]
    if not alike or (path.count("/") == 1 and all(each.count("/") > 1 for each in alike)):
        return False
    if not _EVERYONES.issuperset(folder.split("/")) and not folder.startswith("."):
        return True
    titles = " ".join(heading.title.text for heading in page.headings_above(span.line))
    return _FOR_CONTRIBUTORS.search(f"{page.path} {titles}") is not None


def _is_to_be_made(path: str, passage: Passage, index: int, page: Page) -> bool:
    sentence = re.split(r"[.!?]\s+(?=[A-Z])", passage.text[:index])[-1]
    after = re.split(r"[.!?]\s", passage.text[index:])[0]
    if _NOT_YET_THERE.search(sentence) or re.search(
        r"\b(?:created|generated|written|your|new|or|exists?)\b", after
    ):
        return True
    return any(path in block.info or path in block.text or block.before is passage for block in page.blocks)


def _problem(path: str, repository: Repository) -> Problem:
    moved = repository.named(posixpath.basename(path))
    remedy = f"Did you mean `{moved[0]}`?" if len(moved) == 1 else "Correct it or remove it."
    return Problem(path, f"There is no file `{path}` in the repository.", remedy)
