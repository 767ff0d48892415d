"""Base images, and containers that are removed after use."""

import contextlib
import hashlib
from collections.abc import Iterator

import pytest
from support import ROOT, Word, attempt, need, run


def debian_image(release: str) -> str:
    """Debian's public image, or a stand-in where that cannot be pulled."""
    need("docker")
    if attempt("docker", "info").returncode != 0:
        pytest.skip("needs a running Docker engine")
    public, stand_in = f"debian:{release}-slim", f"tileray-test-debian:{release}"
    for image in (public, stand_in):
        if attempt("docker", "image", "inspect", image).returncode == 0:
            return image
    if attempt("docker", "pull", public).returncode == 0:
        return public
    need("debootstrap", root=True)
    run(ROOT / "scripts/make-debian", "image", release, stand_in)
    return stand_in


@contextlib.contextmanager
def container(*arguments: Word) -> Iterator[str]:
    name = run("docker", "run", "--detach", *arguments).strip()
    try:
        yield name
    finally:
        print(logs(name))
        run("docker", "rm", "--force", name)


def logs(name: str) -> str:
    result = attempt("docker", "logs", name)
    return result.stdout + result.stderr


def inspect(name: str, template: str) -> str:
    return run("docker", "inspect", "--format", template, name).strip()


def image_with(base: str, *packages: str) -> str:
    """`base` and these Debian packages. It is kept for the next run."""
    tag = "tileray-test-with:" + hashlib.sha256(" ".join([base, *packages]).encode()).hexdigest()[:12]
    if attempt("docker", "image", "inspect", tag).returncode != 0:
        install = f"apt-get update && apt-get install --yes --no-install-recommends {' '.join(packages)} && apt-get clean"
        with container("--env=DEBIAN_FRONTEND=noninteractive", base, "sh", "-c", install) as name:
            assert run("docker", "wait", name).strip() == "0"
            run("docker", "commit", name, tag)
    return tag
