"""What `seac.js` offers to other pages."""

from seac.tools.web.dispatch import exposed


@exposed
def play(options: dict[str, object]) -> object:
    import numpy as np

    return [options, np.arange(3, dtype=np.uint8).tobytes()]
