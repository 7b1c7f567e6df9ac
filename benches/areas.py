#!/usr/bin/env python3
"""Holds the areas of a pack to GDAL's reading of the same file.

    areas.py TOPOSIFT TOPOSIFT_GAZETTEER BOUNDARIES... [--points N]

For each layer of polygons it draws seeded points in the layer's extent, and compares the name and the code of every
level that the layer has columns for. It needs GDAL's Python bindings, and exits with 1 if any point differs that is
over 30 m from a border.
"""

import argparse
import json
import math
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from osgeo import ogr

NEAR_METRES = 30
MOST_SHOWN = 5
METRES_A_DEGREE = 111_195
Areas = dict[int, tuple[str, str]]


def areas_of(feature: Any) -> Areas:
    fields = {name.lower(): value for name, value in feature.items().items() if value}
    if "shapename" in fields:
        return {int(fields["shapetype"][3:]): (fields["shapename"], fields["shapeiso"])}
    levels = [int(found[1]) for name in fields if (found := re.fullmatch(r"adm(\d)_(name|en)", name))]
    names = {level: fields.get(f"adm{level}_name") or fields[f"adm{level}_en"] for level in levels}
    return {level: (name.strip(), fields.get(f"adm{level}_pcode", "")) for level, name in names.items()}


def layers_of(path: Path) -> list[Any]:
    """With their sources, which GDAL closes once nothing refers to them."""
    names = [str(path)]
    if path.suffix == ".zip":
        members = subprocess.check_output(["unzip", "-Z1", path], text=True).splitlines()
        names = [f"/vsizip/{path}/{member}" for member in members if member.endswith((".shp", ".geojson"))]
    return [(source, source.GetLayer()) for source in map(ogr.Open, names)]


def compare(layer: Any, parse: list[str], count: int) -> int:
    features = [(feature.GetGeometryRef().Clone(), areas_of(feature)) for feature in layer]
    if features[0][0].GetDimension() < 2:
        return 0
    boxes = [shape.GetEnvelope() for shape, _ in features]
    west, east, south, north = layer.GetExtent()
    rng = random.Random(1)
    points = [(round(rng.uniform(west, east), 5), round(rng.uniform(south, north), 5)) for _ in range(count)]
    texts = "".join(f"geo:{lat:.5f},{lon:.5f}\n" for lon, lat in points)
    lines = subprocess.run(parse, input=texts, capture_output=True, text=True, check=True).stdout.splitlines()
    own_level = max(level for _, areas in features for level in areas)
    inside, near, far = 0, 0, 0
    for (lon, lat), line in zip(points, lines, strict=True):
        found = {area["level"]: (area["name"], area["code"]) for area in json.loads(line)["focus"]["areas"]}
        point = ogr.CreateGeometryFromWkt(f"POINT({lon} {lat})")
        around = [one for one, (w, e, s, n) in zip(features, boxes, strict=True) if w <= lon <= e and s <= lat <= n]
        expected = next((areas for shape, areas in around if shape.Contains(point)), {})
        inside += bool(expected)
        if any(found.get(level) != expected.get(level) for level in {own_level, *expected}):
            degrees = min(shape.Boundary().Distance(point) for shape, _ in features)
            is_near = degrees * METRES_A_DEGREE <= NEAR_METRES * math.cos(math.radians(lat))
            near, far = near + is_near, far + (not is_near)
            if not is_near and far <= MOST_SHOWN:
                print(f"  {lat}, {lon}: GDAL has {expected}, and the pack {found}")
    print(f"{layer.GetName()}: {inside} of {count} points in an area; {near} differ near a border, and {far} elsewhere")
    return far


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("toposift")
    parser.add_argument("gazetteer")
    parser.add_argument("boundaries", type=Path, nargs="+")
    parser.add_argument("--points", type=int, default=10_000)
    arguments = parser.parse_args()
    faults = 0
    with tempfile.TemporaryDirectory() as folder:
        pack = f"{folder}/areas.pack"
        parse = [arguments.toposift, "parse", "--input-format", "lines", "--gazetteer", pack]
        for path in arguments.boundaries:
            subprocess.run([arguments.gazetteer, "build", path, "-o", pack], check=True, capture_output=True)
            faults += sum(compare(layer, parse, arguments.points) for _, layer in layers_of(path))
    sys.exit(faults > 0)


if __name__ == "__main__":
    main()
