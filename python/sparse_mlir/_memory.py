"""What the package keeps from call to call, and how much it may hold."""

import operator

from ._module import name_device
from ._native import Session
from ._parameter import forget_recent_patterns


def empty_cache() -> None:
    """Gives back to the system, on every device, what is kept only to make later calls quicker.

    That is free blocks, plans, and the last pattern of each argument. Results and tapes stay.
    """
    forget_recent_patterns()
    for session in {session.name: session for session in Session.all()}.values():
        session.empty_cache()


def set_memory_limit(bytes: int | None, device: object = "cpu") -> None:
    """Bounds what is held on a device, in use or cached. A call that needs more is an `Error`.

    Args:
        bytes: `None` is all of the device's memory, as at the start.
        device: As for `compile`.
    """
    if bytes is not None and operator.index(bytes) <= 0:
        raise ValueError(f"the limit must be a positive number of bytes, but is {bytes}")
    session = Session.open(name_device(device), 0)
    session.set_memory_limit(None if bytes is None else min(bytes, 2**63 - 1))
    session.empty_cache()
