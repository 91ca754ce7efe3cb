"""Former names of `markups`' functions."""

from refsync.pages import markups
from refsync.pages.page import Page


def read_page(text: str, *, mdx: bool = False) -> Page:
    return markups.read_page(text, ".mdx" * mdx)


def rough_text(text: str, *, mdx: bool = False) -> str:
    return markups.rough_text(text, ".mdx" * mdx)
