"""Renders POV-Ray scenes, on this machine or on a cluster.

    image = tileray.render("room.pov", 800, 600, antialias=True, workers=["ssh://node1"])

In a notebook, `%load_ext tileray` adds the cell magic `%%pov`.
"""

from tileray._rendering import RenderError, load_ipython_extension, render

__all__ = ["RenderError", "load_ipython_extension", "render"]
