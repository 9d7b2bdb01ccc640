"""Downloading a file at a pinned commit, from GitHub or from the mirror that OHAE_MIRROR names."""

import logging
import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pooch
import requests
from urllib3 import BaseHTTPResponse
from urllib3.exceptions import ConnectTimeoutError, HTTPError, MaxRetryError, ProxyError

from ohae.corpora.retry import TEMPORARY_STATUSES, TolerantRetry
from ohae.errors import OhaeError

log = logging.getLogger(__name__)

PUBLIC_PREFIX = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = (10, 30)  # To connect, and for a silence.
_CHUNK_BYTES = 65_536
_LONGEST_WAIT_SECONDS = 300
# Waits of 0, 2, 4, 8, 16 and 32 s outlast a limit on requests a minute. Someone who is offline is told sooner.
_RETRY = TolerantRetry(total=6, connect=2, backoff_factor=1, status_forcelist=TEMPORARY_STATUSES)
_MIRROR_ADVICE = "set OHAE_MIRROR to a folder or URL laid out as <repository>/<commit>/<path>"


class UnreachableError(OhaeError):
    """No connection to the host could be made. A host that answers, however badly, is not unreachable."""


@dataclass(frozen=True)
class PinnedFile:
    repository: str
    commit: str
    path: str
    sha256: str | None

    @property
    def address(self) -> str:
        return f"{self.repository}/{self.commit}/{self.path}"


def download(file: PinnedFile, cache: Path) -> Path:
    """The file's path in `cache`. It gets there only when whole and matching its hash.

    A failure to write there is raised as the `OSError` that it is.
    """
    prefix = (os.environ.get("OHAE_MIRROR") or PUBLIC_PREFIX).rstrip("/")
    is_web = prefix.lower().startswith(("http://", "https://"))
    target = cache / file.address
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(
            f"{prefix if is_web else _folder(prefix)}/{file.address}",
            known_hash=file.sha256,
            fname=target.name,
            path=target.parent,
            downloader=_fetch if is_web else _copy,
        )
    except ValueError as error:
        raise OhaeError(f"{file.address} from {prefix} does not have the pinned SHA-256 {file.sha256}") from error
    return target


def _folder(mirror: str) -> Path:
    if not mirror.lower().startswith("file:"):
        return Path(mirror).expanduser()
    parts = urlsplit(mirror)
    share = "" if parts.netloc in ("", "localhost") else f"//{parts.netloc}"
    return Path(url2pathname(share + parts.path))


def _copy(source: str, target: str, _: object) -> None:
    if not Path(source).is_file():
        raise OhaeError(f"the mirror has no file {source}: {_MIRROR_ADVICE}")
    shutil.copyfile(source, target)


def _fetch(url: str, target: str, _: object) -> None:
    # pooch's `retrieve` never retries, and a Retry mounted on a session would miss a body that breaks off.
    retry = _RETRY
    answer = None  # The last thing that went wrong with a connection made.
    while True:
        refusal: BaseHTTPResponse | None = None
        no_connection = None
        try:
            with requests.get(url, stream=True, timeout=_TIMEOUT_SECONDS) as response:
                if response.status_code == requests.codes.ok:
                    with Path(target).open("wb") as output:
                        output.writelines(response.iter_content(_CHUNK_BYTES))
                    return
                refusal, answer = response.raw, f"HTTP {response.status_code}"
                if not retry.is_retry("GET", response.status_code):
                    raise OhaeError(f"cannot fetch {url} ({answer}): {_MIRROR_ADVICE}")
        except (ValueError, requests.exceptions.SSLError, requests.TooManyRedirects) as error:
            raise OhaeError(f"cannot fetch {url} ({error}): {_MIRROR_ADVICE}") from error
        except (requests.RequestException, HTTPError) as error:
            if not (no_connection := _connection_failure(error)):
                answer = f"no whole answer, {type(error).__name__}"
        if refusal and (wait := retry.get_retry_after(refusal) or 0) > _LONGEST_WAIT_SECONDS:
            raise OhaeError(f"cannot fetch {url} ({answer}): try again in {wait / 60:.0f} minutes, or {_MIRROR_ADVICE}")
        try:
            retry = retry.increment("GET", url, response=refusal, error=no_connection)
        except MaxRetryError:
            if answer:
                raise OhaeError(f"cannot fetch {url} ({answer}): try again later, or {_MIRROR_ADVICE}") from None
            raise UnreachableError(
                f"cannot fetch {url} (no connection): connect to the internet, or {_MIRROR_ADVICE}"
            ) from no_connection
        if not no_connection:
            log.warning("%s: %s; waiting to try again", url, answer)
        retry.sleep(refusal)


def _connection_failure(error: Exception) -> ConnectTimeoutError | None:
    """The error as Retry counts it, if it says that the host, or a proxy on the way to it, cannot be reached."""
    # An unknown name and a refused connection are kinds of ConnectTimeoutError.
    reason = getattr(error.args[0], "reason", None) if error.args else None
    return ConnectTimeoutError(str(reason)) if isinstance(reason, ConnectTimeoutError | ProxyError) else None
