"""Fixtures for the tests that need a second implementation or a real client."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")

# Engines make endgame tables, which do not belong in the user's cache.
os.environ["XDG_CACHE_HOME"] = str(TARGET / "tmp")


@pytest.fixture(scope="session")
def binaries():
    """The folder with fresh builds of the binaries."""
    # With all targets the crates get the features that `cargo test` has built them with.
    subprocess.run(["cargo", "build", "--quiet", "--all-targets"], cwd=ROOT, check=True)
    return TARGET / "debug"


@pytest.fixture(scope="session")
def sowstone(binaries):
    return str(binaries / "sowstone")
