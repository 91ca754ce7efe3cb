"""The dataset as it was committed, read from Git without a checkout."""

import os
import posixpath
import subprocess

from refsync.documents import parse
from refsync.errors import RefsyncError
from refsync.files import git
from refsync.manifest import DEFAULT_DATASET, Manifest
from refsync.model import dataset

_DEEPEN = "Run `git fetch --unshallow --tags`; on GitHub Actions, check out with `fetch-depth: 0`."


def default_base(manifest: Manifest) -> str:
    """The latest tag that HEAD descends from, else HEAD."""
    shallow = _is_shallow(manifest)
    if tag := _git(manifest, "describe", "--tags", "--abbrev=0"):
        return os.fsdecode(tag).strip()
    if shallow:  # HEAD would pass every change that was committed since a tag which was not fetched
        raise RefsyncError(
            f"this clone is shallow, so its latest tag is unknown. {_DEEPEN} Or name a commit."
        )
    return "HEAD"


def dataset_at(manifest: Manifest, ref: str) -> dataset.Dataset:
    if manifest.root_dataset is None:
        raise RefsyncError(f"{manifest.file.shown} has no sources, so there is no dataset to compare")
    commit = _commit(manifest, ref)
    path = manifest.root_dataset
    text = _text_at(manifest, commit, path)
    if text is None:
        text = _text_at(manifest, commit, path := _former_path(manifest, commit))
    if text is None:
        raise RefsyncError(f"`{ref}` has no {manifest.root_dataset}. Name a commit from after it was added.")
    return dataset.loads(text, f"{ref}:{path}")


def _commit(manifest: Manifest, ref: str) -> str:
    shallow = _is_shallow(manifest)
    # In two steps, since a suffix would become a part of a ref such as `:/message`.
    found = _git(manifest, "rev-parse", "--verify", "--quiet", "--end-of-options", ref)
    if found and found.strip().isalnum():
        found = _git(manifest, "rev-parse", "--verify", "--quiet", found.decode().strip() + "^{commit}")
        if found:
            return found.decode().strip()
    if shallow:
        raise RefsyncError(f"`{ref}` is not in this clone, which is shallow. {_DEEPEN}")
    if not _git(manifest, "rev-parse", "--verify", "--quiet", "HEAD") and ref == "HEAD":
        raise RefsyncError("this repository has no commit yet, so there is nothing to compare with")
    raise RefsyncError(f"`{ref}` is not a commit, a tag or a branch of this repository")


def _former_path(manifest: Manifest, commit: str) -> str:
    """Where that commit's manifest put the dataset."""
    text = _text_at(manifest, commit, manifest.file.shown)
    match parse(text, "yaml", f"{commit[:12]}:{manifest.file.shown}") if text else None:
        case {"datasets": {"root": str(path)}}:
            return posixpath.normpath(path)
    return DEFAULT_DATASET


def _text_at(manifest: Manifest, commit: str, path: str) -> str | None:
    content = _git(manifest, "cat-file", "blob", f"{commit}:./{path}")
    try:
        return None if content is None else content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise RefsyncError(f"{commit[:12]}:{path}: the file is not UTF-8 text") from None


def _is_shallow(manifest: Manifest) -> bool:
    result = _run(manifest, "rev-parse", "--is-shallow-repository")
    if result.returncode:
        reason = result.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
        raise RefsyncError(f"comparing with a commit needs a Git repository, and git says: {reason}")
    return result.stdout.strip() == b"true"


def _git(manifest: Manifest, *arguments: str) -> bytes | None:
    result = _run(manifest, *arguments)
    return None if result.returncode else result.stdout


def _run(manifest: Manifest, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    try:
        return git(manifest.root, *arguments)
    except (OSError, ValueError) as error:
        raise RefsyncError(f"comparing with a commit needs git, which could not be run: {error}") from None
