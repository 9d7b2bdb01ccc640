"""Downloading a file at a pinned commit, from GitHub or from the mirror that OHAE_MIRROR names."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pooch

from ohae.errors import OhaeError

PUBLIC_PREFIX = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 30


class UnreachableError(OhaeError):
    """The file could not be had, as opposed to being wrong."""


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
    """The file's path in `cache`. It gets there only when whole and matching its hash."""
    prefix = (os.environ.get("OHAE_MIRROR") or PUBLIC_PREFIX).rstrip("/")
    is_url = prefix.startswith(("http://", "https://"))
    target = cache / file.address
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(
            f"{prefix}/{file.address}",
            known_hash=file.sha256,
            fname=target.name,
            path=target.parent,
            downloader=pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS) if is_url else _copy,
        )
    except OSError as error:
        raise UnreachableError(
            f"cannot fetch {file.address} from {prefix} ({type(error).__name__}): connect to the internet, "
            "or set OHAE_MIRROR to a folder or URL laid out as <repository>/<commit>/<path>"
        ) from error
    except ValueError as error:
        raise OhaeError(f"{file.address} from {prefix} does not have the pinned SHA-256 {file.sha256}") from error
    return target


def _copy(source: str, target: str, _: object) -> None:
    shutil.copyfile(Path(source).expanduser(), target)
