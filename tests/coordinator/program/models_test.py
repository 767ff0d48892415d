"""OBJ, STL, PLY and glTF files, included by a scene or named in its place."""

import io
import random
import struct
import unittest
from typing import Any

import numpy as np
from harness import HEADER, TILERAY, ProgramTest
from model_files import CUBE, CUBE_QUADS, SQUARE, Gltf, Point, binary_stl, floats, in_every_format, obj, ply, text_stl
from PIL import Image

# The unit square fills the picture, in its own colours.
FLAT = """
#default { pigment { rgb <1, 0, 1> } finish { ambient 0 emission 1 diffuse 0 } }
camera { orthographic location <0.5, 0.5, -5> right x up y }
background { rgb <0, 1, 1> }
"""
LIT = HEADER + "camera { location <2, 3, -4> look_at 0 } light_source { <3, 5, -4> rgb 1 }\n"
RED, GREEN, BLUE, WHITE, CYAN, MAGENTA = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255,) * 3, (0, 255, 255), (255, 0, 255)
QUARTERS = [RED, GREEN, BLUE, WHITE]
MAPPED_OBJ = b"mtllib a.mtl\nusemtl m\n" + obj(SQUARE, []) + b"vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"


def quartered_png(alpha: int = 255) -> bytes:
    file = io.BytesIO()
    pixels = np.array([(*color, alpha) for color in QUARTERS], np.uint8).reshape(2, 2, 4)
    Image.fromarray(pixels.repeat(8, 0).repeat(8, 1)).save(file, "png")
    return file.getvalue()


def mapped_gltf(mode: str = "OPAQUE", alpha: int = 255, **base: Any) -> Gltf:
    model = Gltf(SQUARE, [range(4)])
    model.attribute("TEXCOORD_0", [(x, 1 - y) for x, y, _ in SQUARE])
    model.root |= {"textures": [{"source": 0}],
                   "images": [{"bufferView": model.view(quartered_png(alpha)), "mimeType": "image/png"}]}
    model.material(mode, **({"baseColorTexture": {"index": 0}} | base))
    return model


class ModelTest(ProgramTest):
    def put(self, name: str, data: bytes) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(data)

    def render(self, text: str, *flags: str) -> bytes:
        self.write("scene.pov", text)
        return self.tileray("scene.pov", "32x32", "-o", "-", *flags)[0]

    def quarters(self, name: str, modifiers: str = "", header: str = HEADER) -> list[tuple[int, ...]]:
        picture = Image.open(io.BytesIO(self.render(f'{header}{FLAT} object {{ #include "{name}" {modifiers} }}')))
        return [tuple(np.asarray(picture)[y, x].tolist()) for y in (8, 24) for x in (8, 24)]

    def value(self, name: str, vector: str) -> list[float]:
        """Of an expression in which M is the model."""
        self.write("scene.pov", f'{HEADER}#declare M = #include "{name}"\n#debug concat("=", vstr(3, {vector}, " ", 0, 4), "=")')
        return [float(word) for word in self.tileray("scene.pov", "--check")[1].split("=")[1].split()]

    def refusal(self, name: str, data: bytes) -> str:
        self.put(name, data)
        errors = self.tileray(name, "--check", status=1)[1]
        self.assertIn(f"cannot read {name}: ", errors)
        return errors


class ShapeTest(ModelTest):
    def test_every_format_is_the_mesh2_with_z_negated(self) -> None:
        points: list[Point] = [(0, 0, 0), (2, 0, 0), (0, 1, 0), (0, 0, 1.5)]
        faces = [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)]
        modifiers = "pigment { rgb 1 } rotate 30 * y }"
        expected = self.render(LIT + "mesh2 { vertex_vectors { 4, 0, 2 * x, y, -1.5 * z } "
                               "face_indices { 4, <0, 2, 1>, <0, 1, 3>, <0, 3, 2>, <1, 2, 3> }" + modifiers)
        for name, data in in_every_format(points, faces).items():
            with self.subTest(name):
                self.put(name, data)
                self.assertEqual(self.render(f'{LIT} object {{ #include "{name}" {modifiers}'), expected)

    def test_a_closed_model_is_solid_in_csg(self) -> None:
        scene = LIT + "difference { box { <-1, -1, -0.7>, 0.6 } object { %s } pigment { rgb 1 } }"
        expected = np.frombuffer(self.render(scene % "box { 0, <1, 1, -1> }"), np.uint8).astype(int)
        for name, data in in_every_format(CUBE, CUBE_QUADS).items():
            with self.subTest(name):
                self.put(name, data)
                self.assertLessEqual(abs(np.frombuffer(self.render(scene % f'#include "{name}"'), np.uint8) - expected).max(), 1)

    def test_cracks_and_turned_faces_leave_it_closed_but_holes_do_not(self) -> None:
        lid: list[Point] = [(x, y, 1.000001) for x, y, _ in SQUARE]
        self.put("cracked.obj", obj(CUBE + lid, [*CUBE_QUADS[:5], range(8, 12)]))
        self.put("turned.obj", obj(CUBE, [*CUBE_QUADS[:5], CUBE_QUADS[5][::-1]]))
        for name in ("cracked.obj", "turned.obj"):
            self.assertEqual(self.value(name, "<inside(M, <0.5, 0.5, -0.5>), inside(M, 0.5), 0>"), [1, 0, 0])
        for faces in (CUBE_QUADS[:5], CUBE_QUADS[:4]):
            self.put("open.obj", obj(CUBE, faces))
            self.write("scene.pov", '#declare M = #include "open.obj"\n#declare In = inside(M, 0);')
            self.assertIn("solid", self.tileray("scene.pov", "--check", status=1)[1])

    def test_a_concave_face_keeps_its_notch(self) -> None:
        outline: list[Point] = [(1, 0.5, 0), (0.5, 0.5, 0), (0.5, 1, 0), (0, 1, 0), (0, 0, 0), (1, 0, 0)]
        for name, data in (("a.obj", obj(outline, [range(6)])), ("a.ply", ply(outline, [range(6)]))):
            self.put(name, data)
            self.assertEqual(self.quarters(name), [MAGENTA, CYAN, MAGENTA, MAGENTA])

    def test_normals_come_along(self) -> None:
        self.put("a.obj", obj(SQUARE, []) + b"vn -.6 0 .8\nvn +.6 0 .8\nf 1//1 2//2 3//2 4//1\n")
        self.write("scene.pov", HEADER + '#declare M = #include "a.obj"\n#declare N = <0, 0, 0>;\n'
                   '#declare P = trace(M, <0.9999, 0.5, -1>, z, N); #debug vstr(3, N, " ", 0, 2)')
        self.assertIn("0.60 0.00 -0.80", self.tileray("scene.pov", "--check")[1])

    def test_nodes_joints_and_morph_targets_place_a_gltf_mesh(self) -> None:
        model = Gltf(CUBE, CUBE_QUADS)
        model.root["nodes"] = [{"children": [1], "translation": [1, 2, 3]}, {"mesh": 0, "scale": [2, 2, 2]}]
        self.put("a.glb", model.binary())
        self.assertEqual(self.value("a.glb", "max_extent(M)"), [3, 4, -3])
        model.primitive["targets"] = [{"POSITION": model.accessor(floats([(4, 0, 0)] * 8), 8, "VEC3")}]
        model.root["meshes"][0]["weights"] = [0.5]
        self.put("a.glb", model.binary())
        self.assertEqual(self.value("a.glb", "max_extent(M)"), [7, 4, -3])
        model.attribute("WEIGHTS_0", [(1, 0, 0, 0)] * 8)
        model.primitive["attributes"]["JOINTS_0"] = model.accessor(bytes(32), 8, "VEC4", 5121)
        model.root["nodes"][1]["skin"] = 0
        model.root["skins"] = [{"joints": [0], "inverseBindMatrices": model.accessor(floats(np.eye(4).tolist()), 1, "MAT4")}]
        self.put("a.glb", model.binary())
        self.assertEqual(self.value("a.glb", "max_extent(M)"), [4, 3, -3])

    def test_files_as_programs_save_them(self) -> None:
        plain = in_every_format(CUBE, CUBE_QUADS)
        stl = plain["BINARY.STL"]
        saved = [("a.stl", stl + bytes(128)), ("a.stl", stl[:80] + bytes(4) + stl[84:]), ("a.stl", plain["text.stl"].upper()),
                 ("a.obj", plain["a.obj"].replace(b"f 1 2", b"f\t1 \\\n 2").replace(b"0\n", b"0 # a note\n")),
                 ("a.ply", plain["little.ply"].replace(b"end_header\n", b"comment ?\r\nend_header\r\n"))]
        for name in ("a.obj", "text.stl", "text.ply", "a.gltf"):
            saved += [(name, b"\xef\xbb\xbf" + plain[name].replace(b"\n", end)) for end in (b"\r\n", b"\r")]
        for name, data in saved:
            with self.subTest(name, start=data[:100]):
                self.put(name, data)
                self.assertEqual(self.value(name, "max_extent(M) - min_extent(M) + inside(M, <0.5, 0.5, -0.5>)"), [2, 2, 2])

    def test_a_binary_ply_may_start_with_a_line_feed(self) -> None:
        x = struct.unpack("<f", b"\n\0\0\x40")[0]
        self.put("a.ply", ply([(x, 0, 0), *SQUARE[1:]], [(0, 1, 2)], "binary_little_endian"))
        self.assertEqual(self.value("a.ply", "max_extent(M)"), [2, 1, 0])

    def test_scene_text_under_a_models_name_is_still_scene_text(self) -> None:
        self.write("chair.obj", "// A chair.\nbox { 0, <1, 2, 3> }\n")
        self.assertEqual(self.value("chair.obj", "max_extent(M)"), [1, 2, 3])
        self.tileray("chair.obj", "--check")

    def test_in_macros_loops_and_on_workers(self) -> None:
        self.put("a.glb", mapped_gltf().binary())
        text = LIT + '#macro Put(I) object { #include "a.glb" translate I * x } #end #for (I, -2, 1) Put(I) #end'
        listed = LIT + '#declare M = #include "a.glb"\n' + "".join(f"object {{ M translate {i} * x }}" for i in range(-2, 2))
        self.assertEqual(self.render(text), self.render(listed, f"--workers={self.start_workers(1)}"))


class ColorTest(ModelTest):
    def test_colours_look_as_in_a_viewer_under_any_gamma(self) -> None:
        brown, linear = (153, 102, 51), (0.3185, 0.1329, 0.0331)
        base, painted = Gltf(SQUARE, [range(4)]), Gltf(SQUARE, [range(4)])
        base.material(baseColorFactor=[*linear, 0.5])
        painted.attribute("COLOR_0", [linear] * 4)
        self.write("a.mtl", "newmtl m\nKd 0.6 0.4 0.2\n")
        files = {"base.glb": base.binary(), "vertex.glb": painted.binary(), "a.ply": ply(SQUARE, [range(4)], color=brown),
                 "base.obj": MAPPED_OBJ, "vertex.obj": obj([(*point, 0.6, 0.4, 0.2) for point in SQUARE], [range(4)]),
                 "bytes.obj": obj([(*point, *brown) for point in SQUARE], [range(4)]),
                 "a.stl": binary_stl(SQUARE, [range(4)], b"COLOR=" + bytes([*brown, 255]), 0x8000)}
        for name, data in files.items():
            self.put(name, data)
            for header in (HEADER, "#version 3.6;", "global_settings { assumed_gamma 2.2 }"):
                with self.subTest(name, header=header):
                    self.assertEqual(self.quarters(name, header=header)[0], brown)

    def test_images_are_neither_mirrored_nor_upside_down(self) -> None:
        self.put("m/Textures 1/a b.png", quartered_png())
        self.put("m/a.obj", MAPPED_OBJ)
        self.write("m/a.mtl", "newmtl m\r\nKd 0.64 0.64 0.64\r\nmap_Kd textures 1\\a b.png\r\n")
        self.put("m/a.glb", mapped_gltf().binary())
        apart = mapped_gltf()
        apart.root["images"] = [{"uri": "Textures%201/a%20b.png"}]
        self.put("m/a.gltf", apart.text("a%20b.bin"))
        self.put("m/a b.bin", apart.data)
        self.put("m/a.ply", ply(SQUARE, [range(4)]).replace(b"element v", b"comment TextureFile Textures 1/a b.png\nelement v")
                 .replace(b"end_h", b"property list uchar float texcoord\nend_h") + b"8 0 0 1 0 1 1 0 1\n")
        for name in ("m/a.obj", "m/a.glb", "m/a.gltf", "m/a.ply"):
            with self.subTest(name):
                self.assertEqual(self.quarters(name), QUARTERS)

    def test_gltf_tints_cuts_out_and_turns_its_images(self) -> None:
        turn = {"index": 0, "extensions": {"KHR_texture_transform": {"rotation": np.pi / 2, "offset": [0, 1]}}}
        for model, expected in [
                (mapped_gltf(alpha=0), QUARTERS), (mapped_gltf("MASK", alpha=100), [CYAN] * 4),
                (mapped_gltf("MASK", alpha=200), QUARTERS), (mapped_gltf("BLEND", alpha=0), [CYAN] * 4),
                (mapped_gltf(baseColorFactor=[1, 0, 0, 1]), [RED, (0, 0, 0), (0, 0, 0), RED]),
                (mapped_gltf(baseColorTexture=turn), [BLUE, RED, WHITE, GREEN])]:
            model.root["extensionsUsed"] = ["KHR_texture_transform"]
            self.put("a.glb", model.binary())
            self.assertEqual(self.quarters("a.glb"), expected, model.root["materials"])

    def test_images_wrap_and_move_as_their_materials_say(self) -> None:
        repeat, clamp, mirror = 10497, 33071, 33648
        beyond = {"index": 0, "extensions": {"KHR_texture_transform": {"offset": [1, 1]}}}
        for across, down, expected in [
                (repeat, repeat, QUARTERS), (clamp, repeat, [GREEN, GREEN, WHITE, WHITE]),
                (repeat, clamp, [BLUE, WHITE, BLUE, WHITE]), (mirror, repeat, [GREEN, RED, WHITE, BLUE]),
                (repeat, mirror, [BLUE, WHITE, RED, GREEN])]:
            model = mapped_gltf(baseColorTexture=beyond)
            model.root |= {"extensionsUsed": ["KHR_texture_transform"], "textures": [{"source": 0, "sampler": 0}],
                           "samplers": [{"wrapS": across, "wrapT": down}]}
            self.put("a.glb", model.binary())
            self.assertEqual(self.quarters("a.glb"), expected, (across, down))
        self.put("a.png", quartered_png())
        self.put("a.obj", MAPPED_OBJ)
        for options, expected in [
                ("-o 0.5 0 0", [GREEN, RED, WHITE, BLUE]), ("-s 0.5 0.5 1", [BLUE] * 4),
                ("-o 0.5 0.5 0 -s 0.5 0.5 1", [GREEN] * 4), ("-clamp on -o -1 0 0", [RED, RED, BLUE, BLUE])]:
            self.write("a.mtl", f"newmtl m\nmap_Kd {options} a.png\n")
            self.assertEqual(self.quarters("a.obj"), expected, options)

    def test_a_pigment_replaces_its_colours_and_a_finish_joins_them(self) -> None:
        self.put("a.glb", mapped_gltf().binary())
        for own in ("pigment { green 1 }", "texture { pigment { green 1 } }", "material { texture { pigment { green 1 } } }",
                    "finish { phong 1 } pigment { green 1 }"):
            self.assertEqual(self.quarters("a.glb", own.replace("green 1", "rgb <0, 1, 0>")), [GREEN] * 4, own)
        self.assertEqual(self.quarters("a.glb", "interior { ior 1.5 }"), QUARTERS)
        self.assertEqual(self.quarters("a.glb", "finish { emission <1, 0, 0> }"), [RED, (0, 0, 0), (0, 0, 0), RED])

    def test_missing_colours_are_an_error_only_where_they_would_show(self) -> None:
        self.put("a.obj", MAPPED_OBJ)
        for missing in ("a.mtl", "gone.png"):
            self.write("scene.pov", 'object { #include "a.obj" }')
            self.assertRegex(self.tileray("scene.pov", "--check", status=1)[1], f"a.obj: .*'{missing}'")
            self.assertEqual(self.quarters("a.obj", "pigment { rgb 1 }"), [WHITE] * 4)
            self.assertRegex(self.tileray("a.obj", "--check")[1], f"a.obj: warning: .*'{missing}'")
            self.write("a.mtl", "newmtl m\nmap_Kd gone.png\n")

    def test_materials_from_several_libraries_or_from_none(self) -> None:
        self.put("a.obj", MAPPED_OBJ.replace(b"a.mtl", b"an empty.mtl b.mtl"))
        self.write("an empty.mtl", "")
        self.write("b.mtl", "\ufeffnewmtl m\rKd 1 0 0")
        self.assertEqual(self.quarters("a.obj"), [RED] * 4)
        self.write("b.mtl", "newmtl other")
        self.assertIn("'m' is not in b.mtl", self.tileray("a.obj", "--check")[1])

    def test_named_files_pass_the_gate(self) -> None:
        model = Gltf(SQUARE, [range(4)])
        (self.home / ".secret").write_bytes(model.data)
        self.put("a.gltf", model.text(f"../{self.home.name}/.secret"))
        self.put("a.obj", MAPPED_OBJ.replace(b"a.mtl", bytes(self.home / ".secret")))
        for name in ("a.gltf", "a.obj"):
            self.assertRegex(self.tileray(name, "--check", status=1)[1], r"\.secret.*hidden")

    def test_a_rerun_sees_a_changed_material(self) -> None:
        self.put("a.obj", MAPPED_OBJ)
        for color, skipped in (("1 0 0", 0), ("1 0 0", 2), ("0 1 0", 0)):
            self.write("a.mtl", f"newmtl m\nKd {color}\n")
            self.tileray("a.obj", "16x12", "--frames=2", "--report=report.json")
            self.assertEqual(self.report()["frames_skipped"], skipped)


class DamageTest(ModelTest):
    def test_a_file_that_is_cut_off_is_refused_by_name(self) -> None:
        for name, data in in_every_format(CUBE, CUBE_QUADS).items():
            # An OBJ file has no count or end mark: see the next test.
            for length in (0, 30) if name == "a.obj" else (0, 30, 90, len(data) // 2, len(data) - 12):
                with self.subTest(name, length=length):
                    self.refusal(name, data[:length])

    def test_an_obj_file_that_ends_within_a_face(self) -> None:
        self.assertIn("line 11", self.refusal("a.obj", MAPPED_OBJ[:-3]))
        self.put("a.obj", obj(CUBE, CUBE_QUADS)[:-3])
        self.assertIn("cut off", self.tileray("a.obj", "--check")[1])

    def test_the_cause_is_named(self) -> None:
        compressed = Gltf(CUBE, CUBE_QUADS)
        compressed.root["extensionsRequired"] = ["EXT_meshopt_compression"]
        beyond = [(0, 1, 2), (0, 1, 9)]
        for name, data, cause in [
                ("a.obj", obj(CUBE, CUBE_QUADS).replace(b"1.0", b"1,0"), "line 2: expected a number, found '1,0'"),
                ("a.obj", obj(CUBE, beyond), "index"), ("a.ply", ply(CUBE, beyond), "face 2 of 2 names vertex 9"),
                ("a.glb", Gltf(CUBE, beyond).binary(), "not there"), ("a.ply", ply(CUBE, []), "no faces"),
                ("a.ply", ply(CUBE, CUBE_QUADS).replace(b"face 6", b"face 5"), "more than its header"),
                ("a.stl", binary_stl([(float("nan"), 0, 0), *SQUARE], [range(3)]), "not a number"),
                ("a.stl", text_stl(CUBE, CUBE_QUADS).decode().encode("utf-16"), "UTF-16"),
                ("a.glb", compressed.binary(), "EXT_meshopt_compression"), ("a.gltf", compressed.text("a.bin")[:-1], "JSON"),
                ("a.gltf", Gltf(CUBE, CUBE_QUADS).text("gone.bin"), "gone.bin")]:
            with self.subTest(cause):
                self.assertIn(cause, self.refusal(name, data))

    def test_a_file_that_overwhelms_the_library_is_an_error_too(self) -> None:
        deep = Gltf(CUBE, CUBE_QUADS)
        deep.root["nodes"] = [{"children": [i + 1]} for i in range(100_000)] + [{"mesh": 0}]
        self.refusal("a.gltf", deep.text())

    def test_scrambled_bytes_never_crash(self) -> None:
        rng = random.Random(1)
        for name, data in in_every_format(CUBE, CUBE_QUADS).items():
            for _ in range(6):
                scrambled = bytearray(data)
                scrambled[rng.randrange(len(data))] = rng.choice(b"\0\xff-9 \n")
                self.put(name, bytes(scrambled))
                process = self.start(TILERAY, name, "8x6")
                errors = process.communicate()[1].decode(errors="replace")
                self.assertTrue(process.returncode == 0 or (process.returncode == 1 and name in errors), errors)


class ShowcaseTest(ModelTest):
    def model_pixels(self, name: str) -> Any:
        """The model is bluish, and all else is grey."""
        picture = np.asarray(Image.open(self.folder / name)).astype(int)
        self.assertGreater(picture.mean(), 100)
        return np.argwhere(picture[..., 2] > picture[..., 0] + 5)

    def test_a_model_of_any_size_is_framed_and_stands_on_its_z(self) -> None:
        for scale in (1e-5, 1, 1e6):
            self.put("parts/é 1.stl", binary_stl([((x + 50) * scale, y * scale, 4 * z * scale) for x, y, z in CUBE], CUBE_QUADS))
            self.write("é 1.stl", "another file of that name")
            self.tileray("parts/é 1.stl", "40x60")
            pixels = self.model_pixels("parts/é 1.ppm")
            (top, left), (bottom, right) = pixels.min(0), pixels.max(0)
            self.assertTrue(0 < top and bottom < 59 and 0 < left and right < 39)
            self.assertGreater(bottom - top, max(30, 2 * (right - left)))

    def test_frames_turn_it_once(self) -> None:
        self.put("a.obj", obj([(3 * x, y, z) for x, y, z in CUBE], CUBE_QUADS))
        self.tileray("a.obj", "32x24", "--frames=4")
        first, second, third, fourth = (self.model_pixels(f"a{frame}.ppm").tolist() for frame in range(1, 5))
        self.assertEqual((first, second), (third, fourth))
        self.assertNotEqual(first, second)


if __name__ == "__main__":
    unittest.main()
