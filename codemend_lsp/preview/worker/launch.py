"""Loads this folder as a package under a private name, where CodeMend is not installed."""

import os
import sys

if __name__ == "__main__":
    # Instead of this folder: a project on PYTHONPATH must not stand in for standard modules.
    here = os.path.dirname(os.path.realpath(__file__))
    sys.path[:] = [os.path.dirname(os.__file__), *(entry for entry in sys.path if entry != here)]
    package = sys.modules["_codemend_worker"] = type(sys)("_codemend_worker")
    package.__path__ = [here]
    __import__(f"_codemend_worker.{sys.argv[1]}", fromlist=["main"]).main(*sys.argv[2:])
