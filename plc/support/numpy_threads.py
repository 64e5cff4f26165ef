"""NumPy's linear algebra starts a thread for each core when it is imported. On our small arrays they only spin."""

import os


def keep_numpy_to_one_thread() -> None:
    """Call it before NumPy is imported. Child processes inherit it, and a user's own setting wins."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
