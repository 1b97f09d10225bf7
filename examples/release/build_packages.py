#!/usr/bin/env python3
"""Packs built binaries as wheels and npm packages, and writes server.json and the skill's archive beside them.

Needs Python 3.11 with pip, npm and `file`. The version, the description and the keywords are those of Cargo.toml.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
NAME = "draftagent-mcp"
LICENCE_FILES = [ROOT / "LICENSE", *sorted(ROOT.glob("src/fonts/files/LICENSE-*"))]
# The binary holds the fonts, so a package of it is under their licences too.
FONT_LICENCES = "OFL-1.1 AND Apache-2.0 AND Bitstream-Vera"


@dataclass(frozen=True)
class Platform:
    pattern: str
    """What `file` says of such a binary."""
    wheel_tag: str
    os: str
    cpus: tuple[str, ...]

    @property
    def npm_name(self) -> str:
        return f"{NAME}-{self.os}" + (f"-{self.cpus[0]}" if len(self.cpus) == 1 else "")

    @property
    def file(self) -> str:
        return f"{NAME}.exe" if self.os == "win32" else NAME


def linux(pattern: str, machine: str, cpu: str) -> list[Platform]:
    """Only a static binary runs on every Linux. Any other gets the plain tag, which PyPI refuses."""
    anywhere = f"manylinux_2_17_{machine}.manylinux2014_{machine}.musllinux_1_1_{machine}"
    return [
        Platform(f"^ELF 64.*{pattern}.*static(ally|-pie) linked", anywhere, "linux", (cpu,)),
        Platform(f"^ELF 64.*{pattern}.*dynamically linked", f"linux_{machine}", "linux", (cpu,)),
    ]


PLATFORMS = [
    *linux("x86-64", "x86_64", "x64"),
    *linux("aarch64", "aarch64", "arm64"),
    # The release workflow builds for macOS 11.
    Platform("^Mach-O universal(?=.*x86_64)(?=.*arm64)", "macosx_11_0_universal2", "darwin", ("x64", "arm64")),
    # Windows on Arm runs x86-64 programs.
    Platform(r"^PE32\+ executable.*x86-64", "win_amd64", "win32", ("x64", "arm64")),
]


@dataclass(frozen=True)
class Release:
    version: str
    description: str
    keywords: list[str]
    licence: str
    repository: str | None
    """As OWNER/NAME on GitHub."""

    @property
    def url(self) -> str:
        return f"https://github.com/{self.repository}"

    @property
    def server_name(self) -> str:
        """The MCP registry lists a package only if it carries this name."""
        return f"io.github.{self.repository}"

    def metadata(self) -> dict[str, object]:
        """The fields that pyproject.toml and package.json spell alike."""
        return {
            "version": self.version,
            "description": self.description,
            "keywords": self.keywords,
            "license": self.licence,
        }


def read_release(repository: str | None) -> Release:
    crate = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))["package"]
    licence = f"{crate['license']} AND {FONT_LICENCES}"
    return Release(crate["version"], crate["description"], crate["keywords"], licence, repository)


def platform_of(binary: Path) -> Platform:
    kind = subprocess.check_output(["file", "--brief", "--dereference", "--", binary], text=True).strip()
    for platform in PLATFORMS:
        if re.search(platform.pattern, kind, re.DOTALL):
            return platform
    sys.exit(f"{binary} is not a binary for Linux (x86-64 or Arm), macOS (universal) or Windows (x86-64): {kind}")


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, indent=2) + "\n", encoding="utf-8")


def copy_binary(binary: Path, path: Path) -> None:
    path.parent.mkdir(exist_ok=True)
    shutil.copyfile(binary, path)
    path.chmod(0o755)


@contextmanager
def staged(release: Release, *sources: Path) -> Iterator[Path]:
    """A temporary folder that holds the sources, the licences and the package's page."""
    with tempfile.TemporaryDirectory() as name:
        for source in (*sources, *LICENCE_FILES):
            shutil.copy(source, name)
        page = (HERE / "package-page.md").read_text(encoding="utf-8")
        if release.repository:
            page += f"\n[Documentation]({release.url})\n\n<!-- mcp-name: {release.server_name} -->\n"
        Path(name, "README.md").write_text(page, encoding="utf-8")
        yield Path(name)


def build_wheel(release: Release, platform: Platform, binary: Path, out: Path) -> None:
    with staged(release, HERE / "wheel/pyproject.toml", HERE / "wheel/hatch_build.py") as folder:
        copy_binary(binary, folder / "bin" / platform.file)
        project = release.metadata() | {"urls": {"Repository": release.url} if release.repository else {}}
        write_json(folder / "release.json", {"project": project, "platform": platform.wheel_tag})
        pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", out, folder], check=True)


def pack_for_npm(release: Release, folder: Path, manifest: dict[str, object], out: Path) -> None:
    source = {"repository": {"type": "git", "url": f"git+{release.url}.git"}} if release.repository else {}
    write_json(folder / "package.json", manifest | release.metadata() | source)
    command = ["npm", "pack", "--loglevel=error", "--pack-destination", str(out)]
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)


def build_npm_binary(release: Release, platform: Platform, binary: Path, out: Path) -> None:
    with staged(release) as folder:
        copy_binary(binary, folder / platform.file)
        # Yarn would otherwise leave the binary in an archive, where it cannot run.
        manifest = {"name": platform.npm_name, "os": [platform.os], "cpu": platform.cpus, "preferUnplugged": True}
        pack_for_npm(release, folder, manifest, out)


def build_npm_launcher(release: Release, platforms: list[Platform], out: Path) -> None:
    """Each binary is an optional dependency, so npm fetches only the one that can run."""
    manifest = json.loads((HERE / "npm/package.json").read_text(encoding="utf-8"))
    manifest["optionalDependencies"] = {platform.npm_name: release.version for platform in platforms}
    manifest["binaries"] = {
        f"{platform.os}-{cpu}": {"package": platform.npm_name, "file": platform.file}
        for platform in platforms
        for cpu in platform.cpus
    }
    if release.repository:
        manifest["mcpName"] = release.server_name
    with staged(release, HERE / "npm/launcher.mjs") as folder:
        pack_for_npm(release, folder, manifest, out)


def write_server_entry(release: Release, out: Path) -> None:
    server = json.loads((HERE / "server.json").read_text(encoding="utf-8"))
    server |= {"name": release.server_name, "version": release.version, "description": release.description}
    server["repository"] = {"url": release.url, "source": "github"}
    for package in server["packages"]:
        package["version"] = release.version
    write_json(out / "server.json", server)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the folder to write to")
    parser.add_argument("binaries", type=Path, nargs="+", metavar="binary", help="one for each platform")
    parser.add_argument("--repository", metavar="OWNER/NAME", help="on GitHub; server.json is named after it")
    options = parser.parse_args()
    if options.repository is not None and not re.fullmatch(r"[a-zA-Z0-9-]+/[a-zA-Z0-9._-]+", options.repository):
        parser.error(f"--repository takes OWNER/NAME, not {options.repository!r}")
    platforms = [platform_of(binary) for binary in options.binaries]
    if len({platform.npm_name for platform in platforms}) < len(platforms):
        parser.error("two of the binaries are for the same platform")

    release = read_release(options.repository)
    out = options.out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    for platform, binary in zip(platforms, options.binaries, strict=True):
        build_wheel(release, platform, binary, out)
        build_npm_binary(release, platform, binary, out)
    build_npm_launcher(release, platforms, out)
    shutil.make_archive(str(out / "draftagent-skill"), "zip", HERE / "skill")
    if release.repository:
        write_server_entry(release, out)
    else:
        print("server.json is left out, since it needs --repository.")
    print(*sorted(out.iterdir()), sep="\n")


if __name__ == "__main__":
    main()
