"""The `sources` block of params.yaml: published corpora, sites, saved pages and the user's files."""

from collections.abc import Iterator

from ohae.corpora.own import FileSource
from ohae.corpora.published import CORPORA, PublishedSource
from ohae.corpora.scrape.settings import SavedPages, Site
from ohae.outputs import OUTPUTS
from ohae.settings import Name, Settings


class Sources(Settings):
    published: dict[Name, PublishedSource]
    files: dict[Name, FileSource]
    sites: dict[Name, Site]
    pages: dict[Name, SavedPages]

    def entries(self) -> Iterator[tuple[str, str, str]]:
        """Each source's block, name and use."""
        return ((block, name, source.use) for block, sources in self for name, source in sources.items())

    def used_for(self, use: str) -> list[str]:
        return sorted(name for _, name, its_use in self.entries() if its_use == use)

    def outputs(self) -> list[str]:
        """The built-in ones, and then those that only the user's files label."""
        return list(dict.fromkeys([*OUTPUTS, *(name for file in self.files.values() for name in file.outputs)]))

    def credits(self) -> dict[str, str]:
        own = "the project's own data, under its owners' terms"
        return {name: CORPORA[name].credit if block == "published" else own for block, name, _ in self.entries()}
