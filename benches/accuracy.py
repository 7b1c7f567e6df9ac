#!/usr/bin/env python3
"""Rewrites the table in docs/accuracy.md: toposift, the population baseline and stored peers on every test corpus.

CORPORA holds test/NAME.jsonl.gz for each corpus below, and peers/NAME.SYSTEM.jsonl.gz for other systems' outputs.
docs/evaluation.md gives their form, and where each corpus is published.
"""

import argparse
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BEGIN, END = "<!-- accuracy table: begin -->", "<!-- accuracy table: end -->"
HEADINGS = ["Corpus", "Trained on", "System", "F1", "Placed", "Acc@161", "AUC", "Mean km", "Resolved"]
Scores = dict[str, Any]


@dataclass(frozen=True)
class Corpus:
    file: str
    title: str
    is_trained_on: bool = True
    unannotated: str = ""
    # False where only some names are marked, so that precision would mean nothing.
    is_fully_tagged: bool = True
    is_news: bool = False
    home_field: str = ""


CORPORA = [
    Corpus("geowebnews", "GeoWebNews", is_news=True),
    Corpus("lgl", "LGL", is_news=True, home_field="domain"),
    Corpus("trnews", "TR-News", is_trained_on=False, is_news=True),
    Corpus("geovirus", "GeoVirus", is_trained_on=False, unannotated="adjectives", is_news=True),
    Corpus("humset", "HumSet"),
    Corpus("semeval2019", "SemEval-2019", unannotated="adjectives"),
    Corpus("geocorpora", "GeoCorpora", unannotated="adjectives"),
    Corpus("idrisi-r", "IDRISI-R", unannotated="adjectives,hashtags"),
    Corpus("idrisi-d", "IDRISI-D", unannotated="adjectives,hashtags", is_fully_tagged=False),
    Corpus("wiktor", "WikToR", unannotated="adjectives", is_fully_tagged=False),
]


@dataclass(frozen=True)
class Evaluator:
    command: list[str]
    folder: Path

    def scores(self, corpora: list[Corpus], *flags: str) -> Scores:
        golds = [str(self.folder / "test" / f"{corpus.file}.jsonl.gz") for corpus in corpora]
        declared = [f"--unannotated={each.file}={each.unannotated}" for each in corpora if each.unannotated]
        run = subprocess.run([*self.command, *golds, *declared, *flags], capture_output=True, text=True, check=False)
        if run.returncode:
            sys.exit(run.stderr)
        scores: Scores = json.loads(run.stdout)
        return scores

    def rows(self, corpus: Corpus) -> list[list[str]]:
        rows = []
        if corpus.is_fully_tagged:
            raw = self.scores([corpus])
            rows.append(row("**toposift**", raw["tagging"]["f1"], raw["resolution"]))
            if raw["resolution"]["placeable"]:
                rows.append(row("population baseline", None, raw["population_baseline"]))
        if corpus.home_field:
            home = self.scores([corpus], "--home-by", corpus.home_field)
            rows.append(row("**toposift**, with home areas", home["tagging"]["f1"], home["resolution"]))
        given_rows = []
        if not corpus.is_fully_tagged or raw["resolution"]["placeable"]:
            given = self.scores([corpus], "--oracle-spans")
            given_rows.append(row("**toposift**, given spans", None, given["resolution"]))
            given_rows.append(row("population baseline, given spans", None, given["population_baseline"]))
        for path in sorted((self.folder / "peers").glob(f"{corpus.file}.*.jsonl.gz")):
            peer, system = self.scores([corpus], "--predictions", str(path), "--allow-extra"), path.name.split(".")[1]
            if system.startswith("goldspans-"):
                given_rows.append(row(f"{system.removeprefix('goldspans-')}, given spans", None, peer["resolution"]))
            else:
                rows.append(row(system, peer["tagging"]["f1"], peer["resolution"]))
        label = [corpus.title, "its training split" if corpus.is_trained_on else "**never**"]
        return [(["", ""] if index else label) + cells for index, cells in enumerate(rows + given_rows)]


def row(system: str, f1: float | None, resolution: Scores) -> list[str]:
    decimals = {"placed": 1, "acc161": 1, "auc": 3, "mean_km": 0}
    figures = [(f1, 1), *((resolution[name], digits) for name, digits in decimals.items())]
    figures.append((resolution["resolved"] or None, 0))
    return [system, *("" if value is None else f"{value:,.{digits}f}" for value, digits in figures)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, metavar="CORPORA")
    parser.add_argument("--toposift", help="a binary to run, in place of building the release one")
    parser.add_argument("--model", help="a model to use, in place of the built-in one")
    parser.add_argument("--page", type=Path, default=ROOT / "docs/accuracy.md", help="the page to rewrite")
    arguments = parser.parse_args()

    page = arguments.page.read_text(encoding="utf-8") if arguments.page.exists() else ""
    before, _, rest = page.partition(BEGIN)
    _, has_markers, after = rest.partition(END)
    if not has_markers:
        sys.exit(f"{arguments.page} needs the lines {BEGIN} and {END}")
    cargo = ["cargo", "run", "--quiet", "--release", "--manifest-path", str(ROOT / "Cargo.toml"), "--"]
    model = ["--model", arguments.model] if arguments.model else []
    binary = [arguments.toposift] if arguments.toposift else cargo
    evaluator = Evaluator([*binary, "eval", "--json", *model], arguments.corpora)

    rows = [HEADINGS, ["---"] * 3 + ["--:"] * 6, *(cells for corpus in CORPORA for cells in evaluator.rows(corpus))]
    table = "".join(f"| {' | '.join(cells)} |\n" for cells in rows)
    calibration = evaluator.scores([corpus for corpus in CORPORA if corpus.is_news])["calibration"]
    note = (
        f"Over the {calibration['predictions']:,} predictions on the four news corpora, "
        f"the expected calibration error is {calibration['ece']:.3f}."
    )
    arguments.page.write_text(f"{before}{BEGIN}\n\n{table}\n{note}\n\n{END}{after}", encoding="utf-8")


if __name__ == "__main__":
    main()
