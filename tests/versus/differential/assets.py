"""The image and density files that the grammar names."""

from pathlib import Path

import numpy as np
from PIL import Image


def write(folder: Path) -> None:
    folder.mkdir(parents=True)
    samples = np.random.RandomState(1).randint(0, 256, (5, 7, 4)).astype(np.uint8)
    with_alpha = Image.fromarray(samples)
    colour = with_alpha.convert("RGB")
    for suffix in ("png", "jpg", "tga", "bmp", "ppm", "tif"):
        colour.save(folder / f"rgb.{suffix}")
    for suffix in ("png", "tga"):
        with_alpha.save(folder / f"alpha.{suffix}")
    for suffix in ("png", "pgm"):
        colour.convert("L").save(folder / f"grey.{suffix}")
    indexed = Image.fromarray(samples[..., 0] % 6).convert("P")
    indexed.putpalette(samples[0, :6, :3].tobytes())
    for suffix in ("png", "gif"):
        indexed.save(folder / f"palette.{suffix}")
    rgbe = samples.copy()
    rgbe[..., 3] = 128
    (folder / "rgb.hdr").write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 5 +X 7\n" + rgbe.tobytes())
    (folder / "cloud.df3").write_bytes(np.array([4, 7, 5], ">u2").tobytes() + samples.tobytes())
