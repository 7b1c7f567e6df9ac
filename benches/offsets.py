"""Measures how near offsets land to the epicentres of earthquakes.

Takes a CSV of the USGS earthquake catalogue (https://earthquake.usgs.gov/earthquakes/feed/), with the columns id,
place, latitude and longitude. toposift sees only the first two.
"""

import argparse
import csv
import json
import math
import statistics
import subprocess
from pathlib import Path

EARTH_RADIUS_KM = 6371.0088


def distance_km(lat: float, lon: float, other_lat: float, other_lon: float) -> float:
    def haversine(degrees: float) -> float:
        return math.sin(math.radians(degrees) / 2) ** 2

    cosines = math.cos(math.radians(lat)) * math.cos(math.radians(other_lat))
    return (
        2
        * EARTH_RADIUS_KM
        * math.asin(min(1, math.sqrt(haversine(lat - other_lat) + cosines * haversine(lon - other_lon))))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalogue", type=Path)
    parser.add_argument("--toposift", default="target/release/toposift")
    parser.add_argument("--misses", action="store_true", help="list the rows that are not within 15 km")
    arguments = parser.parse_args()
    with arguments.catalogue.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    lines = "".join(json.dumps({"id": row["id"], "text": row["place"]}) + "\n" for row in rows)
    command = [arguments.toposift, "parse", "--input-format", "jsonl", "--output-format", "jsonl"]
    output = subprocess.run(command, input=lines.encode(), stdout=subprocess.PIPE, check=True).stdout

    errors: list[float] = []
    in_radius = focused = 0
    for row, line in zip(rows, output.splitlines(), strict=True):
        result = json.loads(line)
        place = next((mention["place"] for mention in result["mentions"] if mention["kind"] == "offset"), None)
        km = math.inf
        if place:
            km = distance_km(place["lat"], place["lon"], float(row["latitude"]), float(row["longitude"]))
            errors.append(km)
            in_radius += km <= place["radius_km"]
            focused += result["focus"] == place
        if arguments.misses and km > 15:
            names = [mention["text"] for mention in result["mentions"] if mention["kind"] == "name"]
            print(f"{km:7.0f}  {row['place']}  {names}")

    print(f"rows                 {len(rows)}")
    print(f"placed               {len(errors) / len(rows):.1%}")
    print(f"within 15 km         {sum(km <= 15 for km in errors) / len(rows):.1%}")
    print(f"over 161 km away     {sum(km > 161 for km in errors) / len(rows):.1%}")
    if errors:
        print(f"of those placed: median error {statistics.median(errors):.1f} km, ", end="")
        print(f"{in_radius / len(errors):.1%} within their radius, {focused / len(errors):.1%} the focus")


if __name__ == "__main__":
    main()
