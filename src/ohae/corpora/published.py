"""The published corpora: what they are, whose they are, and which files hold them."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from ohae.corpora import readers
from ohae.corpora.download import PinnedFile, download
from ohae.corpora.records import Record
from ohae.settings import Name, Settings


class PublishedSource(Settings):
    use: Name
    complete: bool = False
    """Add the corpus's large files, which are pinned by commit alone."""


@dataclass(frozen=True)
class Corpus:
    read: readers.Reader
    credit: str


_BEEP = "BEEP! (Moon, Cho and Lee, 2020), CC BY-SA 4.0"
CORPORA = {
    "apeach": Corpus(readers.apeach, "APEACH (Yang, Jang and Cho, 2022), CC BY-SA 4.0"),
    "beep": Corpus(readers.beep, _BEEP),
    "beep_unlabelled": Corpus(readers.lines, _BEEP),
    "chatbot": Corpus(readers.chatbot, "Chatbot_data (songys), MIT"),
    "curse": Corpus(readers.curse, "Curse-detection-data (2runo), MIT"),
    "fci": Corpus(readers.fci, "3i4k (Cho et al., 2018), CC BY-SA 4.0"),
    "klue": Corpus(readers.klue, "KLUE (Park et al., 2021), CC BY-SA 4.0"),
    "kmhas": Corpus(readers.kmhas, "K-MHaS (Lee et al., 2022), CC BY-SA 4.0"),
    "kodoli": Corpus(readers.kodoli, "KODOLI (Park et al., 2023), CC BY-SA 4.0"),
    "kosbi": Corpus(readers.kosbi, "KoSBi (Lee et al., 2023), MIT"),
    "kote": Corpus(readers.kote, "KOTE (Jeon, Lee and Kim, 2022), MIT"),
    "nsmc": Corpus(readers.nsmc, "Naver sentiment movie corpus (Lucy Park), CC0 1.0"),
    "ntrex": Corpus(readers.running_lines, "NTREX-128 (Federmann, Kocmi and Xin, 2022), CC BY-SA 4.0"),
    "park": Corpus(readers.park, "Korean-English news corpus (Jungyeul Park), CC BY-SA 3.0"),
    "petitions": Corpus(readers.petitions, "Blue House petitions, archived by lovit, no licence stated"),
    "stylekqc": Corpus(readers.stylekqc, "StyleKQC (Cho et al., 2022), CC BY-SA 4.0"),
    "wikinews": Corpus(readers.wikinews, "Korean Wikinews, collected by yiunsr, CC BY 2.5"),
}


def pinned_files(corpus: str, complete: bool) -> list[PinnedFile]:
    table = files("ohae.corpora").joinpath("published.tsv").read_text(encoding="utf-8")
    return [
        PinnedFile(row["repository"], row["commit"], row["path"], None if row["sha256"] == "-" else row["sha256"])
        for row in csv.DictReader(table.splitlines(), delimiter="\t")
        if row["corpus"] == corpus and (complete or row["sha256"] != "-")
    ]


def fetch(corpus: str, cache: Path, complete: bool = False) -> Iterator[Record]:
    """Download a corpus into `cache`, beside its licence, and read it."""
    paths = [download(file, cache) for file in pinned_files(corpus, complete)]
    data = [path for path in paths if not path.name.lower().startswith("license")]
    return (Record(corpus, *row) for row in CORPORA[corpus].read(data))
