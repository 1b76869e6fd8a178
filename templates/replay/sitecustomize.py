"""Python loads this in a replay, so that an editable install leads into the scratch copy."""

import os
import sys
from importlib.util import spec_from_file_location

REAL = os.path.join(os.environ["DIDP_REPLAY_OF"], "")
COPY = os.path.join(os.environ["DIDP_REPLAY_IN"], "")
PYTHON = os.path.dirname(os.path.realpath(os.__file__))  # it may lie inside the project


def moved(path):
    place = os.path.join(os.path.realpath(path), "")
    if not place.startswith(REAL) or "site-packages" in place or place.startswith(PYTHON):
        return path
    return os.path.normpath(COPY + place[len(REAL) :])


class IntoTheCopy:
    """For installs that work through a finder of their own, and not through sys.path."""

    @classmethod
    def find_spec(cls, name, path=None, target=None):
        finders = sys.meta_path[sys.meta_path.index(cls) + 1 :]
        specs = (f.find_spec(name, path, target) for f in finders if hasattr(f, "find_spec"))
        spec = next(filter(None, specs), None)
        if not spec or not spec.has_location or moved(spec.origin) == spec.origin:
            return spec
        if not os.path.exists(moved(spec.origin)):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return spec_from_file_location(name, moved(spec.origin))


sys.path[:] = [moved(path) if os.path.isabs(path) else path for path in sys.path]
sys.meta_path.insert(0, IntoTheCopy)
