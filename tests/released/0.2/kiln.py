import argparse
import os
from dataclasses import dataclass
from typing import Literal

CLAYS = {"stoneware": 1220, "porcelain": 1300}


@dataclass
class Lit:
    type: Literal["lit"]


@dataclass
class Cooled:
    type: Literal["cooled"]
    hours: int


Event = Lit | Cooled


def main():
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--slow", action="store_true", help="Heat gently.")
    return parser.parse_args(), os.environ.get("KILN_HOME")
