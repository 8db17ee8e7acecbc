#!/usr/bin/python3
"""seeds.py FOLDER: writes the first inputs, and a dictionary, for each fuzz target."""
import base64
import bz2
import gzip
import json
import lzma
import math
import re
import struct
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NEXT_FILE = b"\n=====\n"
Seeds = Iterator[bytes]


def samples(folder: str) -> Seeds:
    """Each text file, after a line with its suffix."""
    for path in sorted((ROOT / "fuzz/samples" / folder).iterdir()):
        yield path.suffix[1:].encode() + b"\n" + path.read_bytes()


def message_pack(value: object) -> bytes:
    if isinstance(value, dict):
        pairs = (message_pack(key) + message_pack(item) for key, item in value.items())
        return bytes([0x80 + len(value)]) + b"".join(pairs)
    if isinstance(value, list):
        return bytes([0x90 + len(value)]) + b"".join(map(message_pack, value))
    if isinstance(value, str):
        return bytes([0xd9, len(value)]) + value.encode()
    if isinstance(value, bytes):
        return bytes([0xc4, len(value)]) + value
    return struct.pack(">Bd", 0xcb, value) if isinstance(value, float) else struct.pack("b", value)


def binary_cif() -> bytes:
    def coded(data: bytes, *steps: dict[str, object], item_type: int = 1) -> dict[str, object]:
        return {"data": data, "encoding": [*steps, {"kind": "ByteArray", "type": item_type}]}

    plain = coded(b"")["encoding"]
    names = {"kind": "StringArray", "stringData": "NCA", "offsets": b"\0\1\3",
             "offsetEncoding": plain, "dataEncoding": plain}
    columns = {
        "Cartn_x": coded(b"\1\x7f\2\3\4", {"kind": "FixedPoint", "factor": 10.0},
                         {"kind": "Delta", "origin": 3},
                         {"kind": "IntegerPacking", "byteCount": 1, "isUnsigned": 0}),
        "Cartn_y": coded(struct.pack("<4f", 1, 2, 3, 4), item_type=32),
        "Cartn_z": coded(b"\0\1\2\3",
                         {"kind": "IntervalQuantization", "min": 0, "max": 9, "numSteps": 4}),
        "pdbx_PDB_model_num": coded(b"\1\2\2\2", {"kind": "RunLength"}),
        "label_atom_id": {"data": b"\0\1\0\1", "encoding": [names]}}
    listed = [{"name": name, "data": data} for name, data in columns.items()]
    listed[-1]["mask"] = coded(b"\0\0\0\1")
    category = {"name": "_atom_site", "rowCount": 4, "columns": listed}
    return b"bcif\n" + message_pack({"dataBlocks": [{"categories": [category]}]})


def chain(residue: str, names: list[str], length: int, degrees: float, rise: float) -> bytes:
    """Atoms along a helix, about a bond apart."""
    lines = ["pdb"]
    for i in range(length * len(names)):
        number, place = divmod(i, len(names))
        name = names[place]
        step = number + (min(place, 2) / 3 if len(names) <= 4 else place / len(names))
        angle = math.radians(degrees * step)
        x, y, z = 2 * math.cos(angle), 2 * math.sin(angle), rise * step + 1.2 * (name == "O")
        lines.append(f"ATOM  {i + 1:5}  {name:3} {residue:>3} A{number + 1:4}    "
                     f"{x:8.3f}{y:8.3f}{z:8.3f}")
    return "\n".join(lines).encode() + b"\n"


def gsd() -> bytes:
    chunks = [(b"configuration/box", 1, 9, struct.pack("<6f", 9, 9, 9, 0.5, 0, 0)),
              (b"particles/N", 1, 3, struct.pack("<I", 2)),
              (b"particles/position", 3, 9, struct.pack("<6f", -4, 0, 0, 4, 0, 0)),
              (b"bonds/N", 1, 3, struct.pack("<I", 1)),
              (b"bonds/group", 2, 3, struct.pack("<2I", 0, 1))]
    names = b"".join(chunk[0] + b"\0" for chunk in chunks).ljust(128, b"\0")
    start = 256 + len(names) + 32 * len(chunks)
    index = data = b""
    for number, (_, width, kind, values) in enumerate(chunks):
        index += struct.pack("<3QIHBx", 0, len(values) // 4 // width, start + len(data), width,
                             number, kind)
        data += values
    head = struct.pack("<5Q2I64s144s", 0x65DF65DF65DF65DF, 256 + len(names), len(chunks), 256, 2,
                       0, 2 << 16, b"", b"hoomd")
    return b"gsd\n" + head + names + index + data


def molecules() -> Seeds:
    yield gsd()
    yield from samples("molecules")
    yield binary_cif()
    yield b"xyz\n" + gzip.compress(b"1\n\nC 0 0 0\n" * 3, mtime=0)
    yield from (b"xyz\n" + module.compress(b"1\n\nC 0 0 0\n" * 3) for module in (bz2, lzma))
    yield chain("ALA", ["N", "CA", "C", "O"], 9, 100, 1.5)
    yield chain("GLY", ["CA"], 12, 110, 1.5)
    yield chain("DA", "P O5' C4' C1' N9 C8 N7 C5 C6 N1 C2 N3 C4 O3'".split(), 3, 200, 3.4)


def dcd(order: str, marker: str, fixed: int) -> bytes:
    def record(data: bytes) -> bytes:
        length = struct.pack(order + marker, len(data))
        return length + data + length

    def numbers(kind: str, *values: float) -> bytes:
        return struct.pack(f"{order}{len(values)}{kind}", *values)

    parts = [b"CORD" + numbers("i", 3, *[0] * 7, fixed, 0, 1, *[0] * 8, 24),
             numbers("i", 1) + b" " * 80, numbers("i", 3)] + [numbers("i", 1, 3)] * fixed
    for count in 3, 3 - fixed, 3 - fixed:
        parts += [numbers("d", 9, 90, 9, 90, 90, 9)] + [numbers("f", *range(count))] * 3
    return b"dcd 3\n" + b"".join(map(record, parts))


def xtc(count: int, magic: int, highest: int) -> bytes:
    frame = struct.pack(">3i10fi", magic, count, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0, 2, count)
    if count <= 9:
        frame += struct.pack(f">{3 * count}f", *range(3 * count))
    else:
        frame += struct.pack(">f7i" + "iq"[magic > 1995], 1000, 0, 0, 0, 99, 99, highest, 12, 128)
        frame += bytes(128)
    return b"xtc %d\n" % count + frame * 3


def trr(kind: str) -> bytes:
    size = struct.calcsize(kind)
    record = struct.pack(">3i12s13i", 1993, 13, 12, b"GMX_trn_file", 0, 0, 9 * size, 0, 0, 0, 0,
                         6 * size, 0, 0, 2, 0, 0)
    record += struct.pack(f">17{kind}", 0, 0, 2, 0, 0, 0, 2, 0, 0, 0, 2, *range(6))
    return b"trr 2\n" + record * 20


def netcdf() -> bytes:
    head = b"CDF\1" + struct.pack(">3i", 3, 10, 3)
    head += b"".join(struct.pack(">i4si", 1, b"d", length) for length in (0, 2, 3))
    head += struct.pack(">5i12s8i", 0, 0, 11, 1, 11, b"coordinates", 3, 0, 1, 2, 0, 0, 5, 24)
    return b"nc 2\n" + head + struct.pack(">i18f", len(head) + 4, *range(18))


def trajectories() -> Seeds:
    yield from (trr("f"), trr("d"), netcdf())
    yield b"rst7 2\n\n 2\n" + b"   1.0000000" * 6 + b"\n" + b"  60.0000000" * 6 + b"\n"
    yield from molecules()
    yield b"xyz 1\n" + b"1\n\nC 0 0 0\n" * 4
    yield from (dcd("<", "i", 0), dcd(">", "q", 1))
    yield from (xtc(2, 1995, 0), xtc(12, 1995, 99), xtc(12, 2023, 1 << 25))


def png_chunks(color: int, depth: int, interlace: int) -> bytes:
    header = b"IHDR" + struct.pack(">2I5B", 9, 5, depth, color, 0, 0, interlace)
    palette = [b"PLTE" + bytes(range(48))] * (color == 3)
    clear = [b"tRNS" + bytes(6 if color == 2 else 2)] * (color < 4)
    return b"chunks" + NEXT_FILE.join([header, *palette, *clear, b"IDAT" + b"\1\4\3\2" * 99,
                                       b"IEND"])


def jpeg() -> bytes:
    """One grey block, turned by its EXIF record."""
    one_code = b"\1" + bytes(16)
    segments = [(0xe1, b"Exif\0\0II*\0" + struct.pack("<IHHHII", 8, 1, 0x112, 3, 1, 6)),
                (0xdb, b"\0" + b"\1" * 64), (0xc0, b"\x08\0\5\0\7\1\1\x11\0"),
                (0xc4, b"\0" + one_code + b"\x10" + one_code), (0xda, b"\1\1\0\0\x3f\0")]
    body = b"".join(struct.pack(">BBH", 255, kind, len(data) + 2) + data for kind, data in segments)
    return b"\xff\xd8" + body + b"\x3f\xff\xd9"


def images() -> Seeds:
    texels = bytes(range(256)) * 2
    for color, depth in (0, 1), (0, 16), (2, 8), (3, 4), (4, 8), (6, 8), (6, 16):
        yield from (png_chunks(color, depth, 0), png_chunks(color, depth, 1))
    yield jpeg()
    radiance = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"
    yield radiance + b"-Y 1 +X 2\nabcdefgh"
    yield radiance + b"-Y 2 +X 8\n" + (b"\2\2\0\10" + b"\x88a" * 3 + b"\10abcdefgh") * 2
    for kind, depth in (1, 8), (2, 16), (3, 8), (9, 8), (10, 32):  # TGA
        colors = 16 * (kind % 8 == 1)
        yield struct.pack("<3B2HB4H2B", 0, colors > 0, kind, 0, colors, 24 * (colors > 0),
                          0, 0, 4, 2, depth, 0) + bytes(range(16)) * 8
    for code in 0x10, 0x12, 0x18, 0x19, 0x1017, 0x36:
        yield struct.pack("<11I4sI", 52, 4, 4, 1, code, 0, 0, 0, 0, 0, 0, b"PVR!", 1) + texels
    records = b"PVR\3" + struct.pack("<2I", 2, 6) + b"xXYyZz"
    records += b"PVR\3" + struct.pack("<2I", 3, 2) + b"11"
    for code in 0, 3, 22, 25, 0x0808080861626772:
        pvr = struct.pack("<2IQ9I", 0x03525650, 2, code, 0, 0, 4, 4, 1, 1, 6, 2, len(records))
        pvr += records + texels
        yield pvr
    yield gzip.compress(pvr, mtime=0)
    yield b"CCZ!" + struct.pack(">2H2I", 0, 2, 0, len(pvr)) + zlib.compress(pvr)
    for order, kind, layout, inner in ("<", 0x1401, 0x1907, 0), (">", 0, 0, 0x8c02):
        ktx = struct.pack(order + "14I", 0x04030201, kind, 1, layout, inner, 0, 8, 8, 0, 0, 1, 1,
                          28, 23) + b"KTXorientation\0S=r,T=u\0\0"
        ktx += struct.pack(order + "I", 192 if kind else 32) + texels
        yield b"\xabKTX 11\xbb\r\n\x1a\n" + ktx


def other_gltf_forms() -> Seeds:
    """The sample glTF as a GLB, and with its buffer in a second file."""
    document = json.loads((ROOT / "fuzz/samples/meshes/everything.gltf").read_bytes())
    binary = base64.b64decode(document["buffers"][0].pop("uri").partition(",")[2])
    text = json.dumps(document, separators=(",", ":")).encode()
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(binary), b"BIN") + binary
    yield b"glb\nglTF" + struct.pack("<II", 2, 12 + len(chunks)) + chunks
    document["buffers"][0]["uri"] = "fuzzed.mtl"
    yield b"gltf\n" + json.dumps(document, separators=(",", ":")).encode() + NEXT_FILE + binary


def meshes() -> Seeds:
    yield from samples("meshes")
    yield from other_gltf_forms()
    corners = 0, 0, 0, 1, 0, 0, 0, 1, 0
    yield b"stl\n" + bytes(80) + b"\2\0\0\0" + struct.pack("<12fH", 0, 0, 1, *corners, 0x8123) * 2
    for order, name in ("<", b"little"), (">", b"big"):
        yield (b"ply\nply\nformat binary_%s_endian 1.0\nelement vertex 3\nproperty float x\n"
               b"property float y\nproperty float z\nelement face 1\n"
               b"property list uchar int vertex_indices\nend_header\n" % name
               + struct.pack(order + "9fB3i", *corners, 3, 0, 1, 2))


def maps() -> Seeds:
    yield from samples("maps")
    for order, mode, code, group in ("<", 2, "f", 4), (">", 1, "h", 1), ("<", 0, "b", 96):
        header = struct.pack(order + "10i6f3i3f2i", 3, 2, 4, mode, -1, 0, 2, 4, 4, 8,
                             9, 9, 12, 90, 100, 90, 2, 1, 3, 0, 0, 0, group, 80)
        yield (b"mrc\n" + header.ljust(1024, b"\0") + b"X,Y,Z * -X,Y+1/2,-Z".ljust(80)
               + struct.pack(f"{order}24{code}", *(i * 7 % 11 for i in range(24))))
    records = ["NCOL 5 2 0", "CELL 9 9 12 90 100 90", "SYMM X,Y,Z", "SYMM -X,Y+1/2,-Z", "VALM NAN",
               *(f"COLUMN {name}" for name in ("H H", "K H", "L H", "FWT F", "PHWT P")), "END"]
    yield (b"mtz\n" + struct.pack("<4si2s70x10f", b"MTZ ", 31, b"DA", 1, 0, 2, 9, 0, 2, 1, 0, 5, 70)
           + "".join(record.ljust(80) for record in records).encode())


def selections() -> Seeds:
    yield from (ROOT / "fuzz/samples/selections.txt").read_bytes().splitlines()
    yield b'chain,residue,"Score"\r\nA,1,0.5\r\nA,2A,-1e2\r\nB,HEM,NA\r\n'
    yield b"# by name\nALA 1\n-3\t2\n"


def shaders() -> Seeds:
    for folder in "fuzz/samples/shaders", "shaders/effects":
        yield from (path.read_bytes() for path in sorted((ROOT / folder).iterdir()))


def options() -> Seeds:
    for line in (ROOT / "fuzz/samples/options.txt").read_bytes().splitlines():
        yield line.replace(b" | ", b"\n")


def dictionary(patterns: list[str]) -> str:
    """The words in a parser's short strings, and numbers at the edges of types."""
    words = {"nan", "inf", "1e38", "-1e308", "1e-45", "999999999", "2147483647", "-2147483648",
             "4294967295", "9223372036854775807"}
    for path in (path for pattern in patterns for path in ROOT.glob(pattern)):
        for text in re.findall(r'(?<!include )"([ !#-\[\]-~]*)"', path.read_text("utf-8")):
            words.update(text.split() if "%" not in text else [])
    return "".join(f'"{word}"\n' for word in sorted(words) if len(word) <= 40)


def main() -> None:
    for seeds, patterns in [
            (molecules, ["src/formats/molecule/*.c", "src/molecule/classify.c"]),
            (trajectories, ["src/formats/molecule/*.c"]),
            (images, ["src/formats/image/*_read.c"]),
            (meshes, ["src/formats/mesh/[mops]*.c", "src/formats/mesh/gltf/*.c"]),
            (maps, ["src/formats/map/*.c"]),
            (selections, ["src/molecule/selection_*.c"]),
            (shaders, ["src/glsl/dialect_*.c", "src/glsl/names.c", "src/glsl/tokens.c"]),
            (options, ["src/stage/table.c", "src/molecule/colors.c", "src/scene/cut.c"])]:
        folder = Path(sys.argv[1], seeds.__name__)
        folder.mkdir(parents=True)
        for number, seed in enumerate(seeds()):
            (folder / f"{number:02}").write_bytes(seed)
        folder.with_suffix(".dict").write_text(dictionary(patterns))


if __name__ == "__main__":
    main()
