"""Gives the wheel the metadata and the platform that build_packages.py left in release.json."""

import json
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

RELEASE = json.loads(Path(__file__).with_name("release.json").read_text(encoding="utf-8"))


class Metadata(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        metadata.update(RELEASE["project"])


class Platform(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build_data.update(pure_python=False, tag=f"py3-none-{RELEASE['platform']}")
        build_data["shared_scripts"] = {str(file): file.name for file in Path(self.root, "bin").iterdir()}
