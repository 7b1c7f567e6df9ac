"""If this fails, tract is compiled again for a binding. Add the features that differ to the Cargo.toml here."""

import subprocess
from pathlib import Path

import pytest


def features(*selection):
    command = ["cargo", "tree", "--locked", "--prefix=none", "--format={p} {f}", *selection]
    lines = subprocess.check_output(command, cwd=Path(__file__).parent, text=True).splitlines()
    return {tuple(line.removesuffix("(*)").split()) for line in lines if line}


@pytest.mark.parametrize("binding", ["toposift-c", "toposift-python"])
def test_tracts_dependencies_have_the_workspaces_features(binding):
    under_tract = {crate[:2] for crate in features("--package=tract-onnx")}
    ours = {crate for crate in features(f"--package={binding}", "--edges=no-dev") if crate[:2] in under_tract}
    # A crate that only a macro of the binding's own uses may also appear with no features.
    differing = {crate for crate in ours - features("--workspace") if len(crate) > 2}
    assert ours and not differing
