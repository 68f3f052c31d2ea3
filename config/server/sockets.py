"""The listening socket, and the limit on open sockets."""

import contextlib
import errno
import os
import socket

from config.exceptions import CommandError

ALL_INTERFACES = ("0.0.0.0", "::")


def bind(host: str, port: int) -> socket.socket:
    """Bind the port. The command does this before its slow work, so that a port in use is reported at once."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    try:
        if os.name == "posix":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        if host == "::":
            listener.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)  # IPv4 too, on every system
        listener.bind((host, port))
    except (OSError, TypeError) as error:
        listener.close()
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} is in use. Stop what is using it, or choose another with --port."
            ) from error
        raise CommandError(f"Cannot listen on {host!r}, port {port}: {getattr(error, 'strerror', error)}.") from error
    return listener


def raise_open_file_limit() -> None:
    """Raise the limit on open files. Each player needs one, and a shell may allow only 256."""
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 10_240 if hard == resource.RLIM_INFINITY else min(hard, 65_536)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
