"""Base images, and containers that are removed after use."""

import contextlib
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
