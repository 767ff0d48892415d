"""Makes installed programs independent of the conda-forge environment that built them.

Copies in every library but glibc, POV-Ray's standard includes, and their licences.
Usage: add_runtime.py PREFIX ENVIRONMENT
"""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

INCLUDES = "share/povray-3.7/include"
# The wheel has its own C++ library, which is newer than most systems'. Under their usual names, its symbol versions
# would read as demands on the system's, to auditwheel and to anything else that works out a package's needs.
PRIVATE_VERSIONS = {b"\0GLIBCXX_3.4": b"\0TILECXX_3.4", b"\0CXXABI_1.3": b"\0TILABI_1.3"}


def libraries_of(files: list[Path], environment: Path) -> dict[str, Path]:
    listing = subprocess.run(["ldd", *files], env=os.environ | {"LD_LIBRARY_PATH": f"{environment}/lib"},
                             check=True, capture_output=True, text=True).stdout
    if "not found" in listing:
        sys.exit(listing)
    found = {name: Path(path).resolve() for name, path in re.findall(r"^\t(\S+) => (.*) \(0x", listing, re.MULTILINE)}
    return {name: path for name, path in found.items() if path.is_relative_to(environment)}


def relink(file: Path, runtime: Path, environment: Path) -> None:
    data = file.read_bytes()
    for usual, private in PRIVATE_VERSIONS.items():
        data = data.replace(usual, private)
    file.write_bytes(data)
    subprocess.run([environment / "bin/strip", "--strip-unneeded", file], check=True)
    # Unlike a RUNPATH, an RPATH comes before the user's LD_LIBRARY_PATH.
    path = "$ORIGIN/" + os.path.relpath(runtime, file.parent)
    subprocess.run([environment / "bin/patchelf", "--force-rpath", "--set-rpath", path, file], check=True)


def copy_licences(copied: set[str], environment: Path, folder: Path) -> None:
    folder.mkdir()
    lines = ["The libraries, includes and fonts come from these conda-forge packages.", ""]
    for record in sorted(environment.glob("conda-meta/*.json")):
        package = json.loads(record.read_text())
        if copied.isdisjoint(package["files"]):
            continue
        lines.append(f"{package['name']}={package['version']}={package['build']}  {package['license']}")
        texts = Path(package["extracted_package_dir"], "info/licenses")
        if texts.is_dir():
            shutil.copytree(texts, folder / package["name"])
    # GCC's libraries keep theirs here.
    shutil.copytree(environment / "share/licenses", folder, dirs_exist_ok=True)
    (folder / "SOURCES").write_text("\n".join(lines) + "\n")


def main(prefix: Path, environment: Path) -> None:
    own = [*prefix.glob("bin/*"), *prefix.glob("lib/tileray/*.so")]
    libraries = libraries_of(own, environment)
    runtime = prefix / "lib/runtime"
    runtime.mkdir()
    for name, path in libraries.items():
        shutil.copyfile(path, runtime / name)
    for file in [*own, *runtime.iterdir()]:
        relink(file, runtime, environment)

    shutil.copytree(environment / INCLUDES, prefix / "share/tileray/include")
    copied = {str(path.relative_to(environment)) for path in libraries.values()}
    copied |= {f"{INCLUDES}/colors.inc", "include/freetype2/ft2build.h"}
    copy_licences(copied, environment, prefix / "share/tileray/licences")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]).resolve())
