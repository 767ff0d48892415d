"""Writes small models in each format. Coordinates are the files' own, which are right-handed."""

import base64
import itertools
import json
import struct
from collections.abc import Sequence
from typing import Any

Point = tuple[float, float, float]
Face = Sequence[int]

CUBE: list[Point] = [(x, y, z) for x, y, z in itertools.product((0.0, 1.0), repeat=3)]
CUBE_QUADS: list[Face] = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
SQUARE: list[Point] = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]


def triangles(faces: Sequence[Face]) -> list[Face]:
    return [(face[0], face[i - 1], face[i]) for face in faces for i in range(2, len(face))]


def words(numbers: Sequence[float]) -> str:
    return " ".join(map(str, numbers))


def floats(rows: Sequence[Sequence[float]]) -> bytes:
    return b"".join(struct.pack(f"<{len(row)}f", *row) for row in rows)


def obj(points: Sequence[Sequence[float]], faces: Sequence[Face]) -> bytes:
    return "".join([f"v {words(point)}\n" for point in points]
                   + [f"f {words([index + 1 for index in face])}\n" for face in faces]).encode()


def text_stl(points: Sequence[Point], faces: Sequence[Face]) -> bytes:
    facets = ["facet normal 0 0 0\nouter loop\n" + "".join(f"vertex {words(points[i])}\n" for i in face)
              + "endloop\nendfacet\n" for face in triangles(faces)]
    return f"solid a part\n{''.join(facets)}endsolid a part\n".encode()


def binary_stl(points: Sequence[Point], faces: Sequence[Face], title: bytes = b"solid", spare: int = 0) -> bytes:
    facets = [floats([(0, 0, 0), *(points[i] for i in face)]) + struct.pack("<H", spare) for face in triangles(faces)]
    return title.ljust(80) + struct.pack("<I", len(facets)) + b"".join(facets)


def ply(points: Sequence[Point], faces: Sequence[Face], encoding: str = "ascii", color: Sequence[int] = ()) -> bytes:
    lines = ["ply", f"format {encoding} 1.0", f"element vertex {len(points)}", *(f"property float {c}" for c in "xyz"),
             *(f"property uchar {name}" for name in ("red", "green", "blue") if color),
             f"element face {len(faces)}", "property list uchar int vertex_indices", "end_header"]
    rows = [("3f" + "B" * len(color), [*point, *color]) for point in points]
    rows += [(f"B{len(face)}i", [len(face), *face]) for face in faces]
    order = ">" if "big" in encoding else "<"
    body = [f"{words(row)}\n".encode() if encoding == "ascii" else struct.pack(order + layout, *row)
            for layout, row in rows]
    return "\n".join([*lines, ""]).encode() + b"".join(body)


class Gltf:
    """One primitive under one node. `root` is the JSON, for a test to add to."""

    def __init__(self, points: Sequence[Point], faces: Sequence[Face]) -> None:
        self.data = b""
        self.primitive: dict[str, Any] = {"attributes": {}}
        self.root: dict[str, Any] = {
            "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [self.primitive]}], "accessors": [], "bufferViews": []}
        indices = [index for face in triangles(faces) for index in face]
        self.primitive["indices"] = self.accessor(struct.pack(f"<{len(indices)}I", *indices), len(indices), "SCALAR", 5125)
        self.attribute("POSITION", points)

    def view(self, data: bytes) -> int:
        self.root["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)})
        self.data += data + bytes(-len(data) % 4)
        return len(self.root["bufferViews"]) - 1

    def accessor(self, data: bytes, count: int, kind: str, component: int = 5126) -> int:
        self.root["accessors"].append(
            {"bufferView": self.view(data), "count": count, "type": kind, "componentType": component})
        return len(self.root["accessors"]) - 1

    def attribute(self, name: str, rows: Sequence[Sequence[float]]) -> None:
        self.primitive["attributes"][name] = self.accessor(floats(rows), len(rows), f"VEC{len(rows[0])}")

    def material(self, mode: str = "OPAQUE", **base: Any) -> None:
        self.primitive["material"] = 0
        self.root["materials"] = [{"alphaMode": mode, "pbrMetallicRoughness": base}]

    def text(self, uri: str = "") -> bytes:
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps(self.root | {"buffers": [{"byteLength": len(self.data), "uri": uri}]}).encode()

    def binary(self) -> bytes:
        text = json.dumps(self.root | {"buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def in_every_format(points: Sequence[Point], faces: Sequence[Face]) -> dict[str, bytes]:
    return {
        "a.obj": obj(points, faces), "text.stl": text_stl(points, faces), "BINARY.STL": binary_stl(points, faces),
        "text.ply": ply(points, faces), "little.ply": ply(points, faces, "binary_little_endian"),
        "big.ply": ply(points, faces, "binary_big_endian"),
        "a.gltf": Gltf(points, faces).text(), "a.glb": Gltf(points, faces).binary()}
