"""Packs the material into a wheel, for `course init` to copy. A checkout has it alongside."""

from pathlib import Path
from runpy import run_path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PackMaterial(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            parts = run_path(str(Path(self.root, "autograder", "course", "material.py")))["PARTS"]
            packed = {name: f"autograder/material/{name}" for name in parts}
            build_data["force_include"] |= packed | {"book/clusterlab": "clusterlab"}
