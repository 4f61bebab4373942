"""A corpus's lines, less the mark-up that must never become words."""

import re
from collections.abc import Callable, Iterator

from .._reader import MARK_UP, Reading

Tokens = Iterator[tuple[str, str] | None]  # Each word with its tag, and `None` between sentences.

_XML = r"(?!<unk>)<(/?\w+ ?/?|\??\w+ [^<>]*=[^<>]*|![^<>]+)>"
_LINE_ID = r"\d{8}-\d\d-\d{3}-\d{3}(/m)?(\s|$)"  # People's Daily's.
# Where a line is one word, as in `<url> X`, only whole lines can be mark-up.
MARK_UP_LINE = re.compile(rf"^\s*(-DOCSTART-.*|{_XML}( ?[!-;?-~]* ?{_XML})*\s*)$", re.ASCII)


class Corpus(Reading):
    """A reading of a corpus. If not `wants_tags`, tags matter only where they join characters."""

    wants_tags = True
    mark_up = re.compile(
        rf"{MARK_UP_LINE.pattern}|^\s*({_LINE_ID}|{_XML}(\s|(?=[^ -~])))|</\w+>\s*$", re.ASCII
    )

    def text(
        self, is_comment: Callable[[str], object], mark_up: re.Pattern[str] = mark_up
    ) -> Iterator[str]:
        """The lines, less their `mark_up`. A comment ends a sentence, as an empty line does."""
        last = 0
        for line in self.lines(is_comment):
            if last + 1 < (last := self.line):
                yield ""
            if ("<" in line or "-" in line) and (found := mark_up.search(line)):
                self.leave(MARK_UP, self.line, found[0].strip())
                yield mark_up.sub("", line)
            else:
                yield line
