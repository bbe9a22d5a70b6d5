"""Samples a program that does not import the package. `rankgrove run` puts it on PYTHONPATH.

Every interpreter of a job runs this file, so it keeps to syntax that Python 2 has too.
"""

import os
import sys

_folder = os.path.dirname(os.path.abspath(__file__))
sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != _folder]
sys.path_importer_cache.pop(_folder, None)

# Python 2 empties a module to which nothing refers.
_this = sys.modules.pop(__name__)
try:
    # If this file shadows none, `site` gets the ImportError that it expects.
    __import__(__name__)
finally:
    if sys.hexversion >= 0x03090000:
        try:
            _package = sys.modules.setdefault("rankgrove", type(sys)("rankgrove"))
            vars(_package).setdefault("__path__", [os.path.dirname(_folder)])
            __import__("rankgrove._autostart", fromlist=["run"]).run()
        except Exception as _error:
            _lines = ["Rankgrove does not sample this process: ", repr(_error), "\n"]
            if sys.stderr:
                sys.stderr.writelines(_lines)
