import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def shared_data():
    """Finds a public data set, which the project may not hold a copy of."""

    def find(name):
        path = Path(__file__).parents[2] / "shared" / "data" / name
        if not path.exists():
            pytest.skip(f"{name} is not beside this checkout")
        return path

    return find


@pytest.fixture
def cli(tmp_path):
    """Runs the command line in a scratch folder and checks its exit status."""

    def run(*arguments, status=0, **options):
        command = [sys.executable, "-m", "pawdoku", *map(str, arguments)]
        done = subprocess.run(
            command, cwd=tmp_path, capture_output=True, encoding="utf-8", **options
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        assert "internal error" not in done.stderr
        return done

    return run
