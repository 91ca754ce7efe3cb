"""Generated settings classes: each documented variable is set, and the class itself must take it."""

import json
import os
import random
import runpy
from unittest import mock

import pytest

from refsync.kinds.env import resolve
from refsync.readers import read_sources
from refsync.readers.spec import SourceSpec, Subject

SEEDS = range(60)
HEADER = """
import dataclasses, pydantic
from pydantic import AliasChoices, AliasPath, BaseModel, ConfigDict, Field
from pydantic_settings import BaseSettings
"""
OPTIONS = {
    "env_prefix": ["", "app_", "App__"],
    "env_nested_delimiter": [None, "__", "__", "_", "."],
    "env_nested_max_split": [None, None, 1, 2],
    "env_prefix_target": ["variable", "alias", "all"],
    "case_sensitive": [False, False, True],
    "populate_by_name": [False, True],
}
ALIASES = [
    *[""] * 4,
    "'{0}Alias'",
    "'{0}_alias'",
    "AliasChoices('{0}one', '{0}Two')",
    "AliasPath('{0}blob', 'key')",
    "AliasPath('{0}blob', 'Key', 1)",
    "AliasChoices(AliasPath('{0}blob', 'key'), '{0}plain')",
]


def module_for(seed):
    chance, classes, numbers = random.Random(seed), [], iter(range(100, 1000))

    def record(depth, header):
        name, lines = f"C{seed}x{next(numbers)}", []
        for _ in range(chance.randint(1, 3)):
            word = f"f{next(numbers)}"
            kind, default = chance.choice([("str", "'-'"), ("str", "'-'"), ("list[str]", "None")])
            if depth < 2 and chance.random() < 0.5:
                plain = "@dataclasses.dataclass(frozen=True)\nclass {}:"
                kind = record(depth + 1, chance.choice(["class {}(BaseModel):"] * 3 + [plain]))
                kind, default = chance.choice([(kind, f"{kind}()"), (f"{kind} | None", "None")])
            if not header.startswith("@") and (alias := chance.choice(ALIASES)):
                default = f"Field({default}, validation_alias={alias.format(word)})"
            elif header.startswith("@"):
                default = f"dataclasses.field(default_factory=lambda: {default})"
            lines.append(f"    {word}{chance.choice(['', '', '_size', 'Upper'])}: {kind} = {default}")
        classes.append("\n".join([header.format(name), *lines]))
        return name

    options = ", ".join(f"{key}={chance.choice(values)!r}" for key, values in OPTIONS.items())
    name = record(0, f"class {{}}(BaseSettings, validate_default=False, {options}):")
    return "\n".join([*classes, f"S{seed} = {name}"])


@pytest.fixture(scope="module")
def subjects(module_project):
    root = module_project.write({"app.py": "\n".join([HEADER, *map(module_for, SEEDS)])}).root
    specs = [SourceSpec(f"S{seed}", "env", python=f"app:S{seed}") for seed in SEEDS]
    classes, readings = runpy.run_path(str(root / "app.py")), read_sources(specs, Subject(root))
    return {seed: (classes[f"S{seed}"], readings[f"S{seed}"].source) for seed in SEEDS}


def marked(shape):
    """A value that the schema takes, with a mark in every text."""
    shape = next(each for each in shape.possible() if each.types and each.types != ["null"])
    if shape.types == ["object"]:
        return {key: marked(shape.view(node)) for key, node in shape.properties.items()}
    if shape.types == ["array"]:
        return [marked(shape.view(node or {"type": "string"})) for node in shape.prefix or [shape.items]]
    return "MARK"


@pytest.mark.parametrize("seed", SEEDS)
def test_the_class_takes_every_documented_variable(subjects, seed):
    cls, source = subjects[seed]
    reached = set()
    for variable in resolve("it", source).items:
        value = marked(variable.shape)
        environment = {variable.name.last: value if value == "MARK" else json.dumps(value)}
        with mock.patch.dict(os.environ, environment, clear=True):
            taken = cls()
        assert "MARK" in repr(taken), f"{environment} is ignored by\n{module_for(seed)}"
        reached |= {name for name, field in taken if "MARK" in repr(field)}
    assert reached == set(cls.model_fields), module_for(seed)
