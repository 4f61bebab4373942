"""Runs hmmlearn's own installed tests with `hmmlearn.hmm` pointed at `bestpath.hmm`.

Usage: python tests/hmm/hmmlearn_suite.py [pytest options]

It keeps the tests that use only public names and that hmmlearn doesn't expect to fail.
"""

import inspect
import os
import re
import sys
from pathlib import Path

import hmmlearn
import pytest

from bestpath import hmm


class PublicTests:
    def pytest_collection_modifyitems(self, items):
        items[:] = [
            item
            for item in items
            if not item.get_closest_marker("xfail")
            and not re.search(r"\w\._[a-z]", inspect.getsource(item.function))
        ]


if __name__ == "__main__":
    hmmlearn.hmm = sys.modules["hmmlearn.hmm"] = hmm
    os.environ.setdefault("HMMLEARN_SEED", "0")
    folder = Path(hmmlearn.__file__).parent / "tests"
    options = ["-q", "-rf", "--tb=no", "--disable-warnings", "-p", "no:cacheprovider"]
    options += ["-c", os.devnull, "--rootdir", str(folder), *sys.argv[1:]]
    files = sorted(map(str, folder.glob("test_*hmm*.py")))
    sys.exit(pytest.main([*options, *files], plugins=[PublicTests()]))
