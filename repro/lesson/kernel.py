"""Starts the Java kernel for a script that drives it without a browser."""

import os
from contextlib import contextmanager

from jupyter_client import KernelManager


@contextmanager
def java_kernel():
    """Gives the kernel's manager and a client that is ready, and ends the kernel whatever happens."""
    # Jupyter would pick free ports, which another program may be given in the seconds until the kernel binds them.
    # No system hands out these, and processes that run at the same time get different ones.
    first = 20000 + os.getpid() % 2000 * 5
    ports = {name + "_port": first + i for i, name in enumerate(["shell", "iopub", "stdin", "control", "hb"])}
    manager = KernelManager(kernel_name="java", cache_ports=False, **ports)
    manager.start_kernel()
    client = manager.client()
    try:
        client.start_channels()
        client.wait_for_ready(300)
        yield manager, client
    finally:
        client.stop_channels()
        manager.shutdown_kernel()
