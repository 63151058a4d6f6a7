"""What must be right before a function is sent to a Dask cluster: our certificate, and every machine's versions."""

import os
import ssl
from collections.abc import Mapping
from importlib import import_module
from typing import Any

from boardlab.sim.errors import BadInput

_AUTHORITY = "distributed.comm.tls.ca-file"
_CERTIFICATE = "distributed.comm.tls.client.cert"
_KEY = "distributed.comm.tls.client.key"  # optional, since the certificate's file may hold it


def check_certificate(address: str) -> None:
    """Raise `BadInput` if the address needs a TLS certificate that is not set, or if one is set and cannot be used."""
    config, option = import_module("dask.config"), f"--cluster {address}"
    settings = {name: config.get(name, None) for name in (_AUTHORITY, _CERTIFICATE, _KEY)}
    if unset := [name for name in (_AUTHORITY, _CERTIFICATE) if not settings[name]]:
        scheme = address.partition("://")[0] if "://" in address else config.get("distributed.comm.default-scheme")
        if scheme == "tls":
            cause = f"needs a TLS certificate, and Dask's settings lack {' and '.join(unset)}."
            fix = f"Set each with `dask config set NAME FILE`, and {_KEY} too if the key has a file of its own."
            raise BadInput.at(option, cause, fix)
        return
    # Dask loads a certificate that is set, even for a tcp:// address.
    for name, value in settings.items():
        is_path = value and "\n" not in str(value)  # a setting may also hold the PEM text itself
        if is_path and not os.path.isfile(str(value)):  # noqa: PTH113 (Path.is_file raises for a locked folder)
            cause = f"the TLS certificate file {value}, which Dask's setting {name} names, is not there."
            raise BadInput.at(option, cause, f"Give its full path with: dask config set {name} FILE")
    try:
        import_module("distributed").Security().get_connection_args("client")
    except (OSError, TypeError, ValueError) as error:
        cause = f"the TLS certificate in Dask's settings cannot be loaded ({error!s:.200})."
        fix = f"Check that {_AUTHORITY}, {_CERTIFICATE} and {_KEY} name readable PEM files, and that the key fits."
        raise BadInput.at(option, cause, fix) from None


def connection_fault(error: BaseException) -> tuple[str, str]:
    """Return the cause and the fix for an error that Dask raised while it connected to a scheduler."""
    reason: BaseException | None = error
    while reason and not isinstance(reason, ssl.SSLError):
        reason = reason.__cause__ or reason.__context__
    if reason:
        fix = f"Check that the scheduler uses TLS, and that {_AUTHORITY} signed both its certificate and yours."
        return f"the TLS handshake failed ({reason!s:.200}).", fix
    cause = "no Dask scheduler answers there" if isinstance(error, OSError) else f"Dask says {error!r:.200}"
    return f"{cause}.", "Start `dask scheduler`, and give the address it prints."


def version_mismatch(address: str, report: Mapping[str, Any]) -> tuple[str, str] | None:
    """Return the cause and the fix for the first machine with another Python than ours, or None.

    `report` is what `Client.get_versions` returns, and `address` is the scheduler's.
    Functions travel as bytecode, which crashes another minor version of Python.
    """
    python = _python(report["client"])
    machines = [("scheduler", address, report["scheduler"])]
    machines += [("worker", worker, versions) for worker, versions in sorted(report["workers"].items())]
    for role, machine, versions in machines:
        its_python = _python(versions)
        if its_python != python:
            cause = f"the {role} {machine} has Python {its_python}, and this program Python {python}."
            return cause, f"Start that {role} again with Python {python}: all machines need the same minor version."
    return None


def _python(machine: Mapping[str, Any]) -> str:
    return ".".join(machine["host"]["python"].split(".")[:2])
