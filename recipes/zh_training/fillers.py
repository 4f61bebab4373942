"""Random words of each kind: from the lexicon, or made up, as names and numbers are."""

import string
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from itertools import accumulate
from random import Random

from .lexicon import SURNAMES, Word

_DIGITS = "零一二三四五六七八九"
_COMPOUND_SURNAMES = ["欧阳", "司马", "上官", "诸葛", "慕容", "司徒"]
_PLACE_ENDINGS = "市县区镇村乡路街山河湖"

# Flattens the counts, so that rare words are seen and common ones are not all that is seen.
_DAMPING = 0.5
_MODERN_BOOST = 1.5

# smartcn's counts of the words that stand in for others. Commoner ones are sampled often anyway.
_STAND_IN_COUNTS, _SHORT_STAND_IN_COUNTS = range(20), range(3, 2000)

# A character that is in fewer of jieba's foreign names than this is there by mistake.
_MIN_SYLLABLE_COUNT = 8


class Urn:
    """Draws items in proportion to their weights."""

    def __init__(self, weights: Mapping[str, float], random: Random) -> None:
        self._items, self._bounds = list(weights), list(accumulate(weights.values()))
        self._random = random

    def __call__(self) -> str:
        return self._random.choices(self._items, cum_weights=self._bounds)[0]


def swap_group(word: str, entry: Word) -> str:
    """Words of one group can stand in for each other. Single characters keep to themselves."""
    return f"short {entry.group}" if len(word) == 1 else entry.group


class Fillers:
    """Fills smartcn's class slots, and finds stand-ins for content words."""

    def __init__(
        self, lexicon: dict[str, Word], core: dict[str, int], jieba: dict[str, Word], random: Random
    ) -> None:
        self._random = random
        groups: dict[str, dict[str, float]] = defaultdict(dict)
        for word, entry in lexicon.items():
            count = core.get(word, 0)
            if count in (_SHORT_STAND_IN_COUNTS if len(word) == 1 else _STAND_IN_COUNTS):
                boost = _MODERN_BOOST if entry.source == "modern" else 1
                weight = boost * (count if len(word) == 1 else entry.count) ** _DAMPING
                groups[swap_group(word, entry)][word] = weight
        self.of_group = {group: Urn(words, random) for group, words in groups.items()}

        self.lettered = Urn(
            {word: 1 for word in lexicon if set(word) & set(string.ascii_letters)}, random
        )

        names = [
            word
            for word, entry in jieba.items()
            if entry.group == "person" and len(word) == 3 and word[0] in SURNAMES
        ]
        names = [name for name in names if name[:2] not in core and name[1:] not in core]
        self._surname = Urn(Counter(name[0] for name in names), random)
        self._given = [Urn(Counter(name[place] for name in names), random) for place in (1, 2)]
        foreign = [
            word for word, entry in jieba.items() if entry.group == "foreign" and len(word) > 2
        ]
        syllables = Counter("".join(foreign))
        foreign = [word for word in foreign if min(map(syllables.get, word)) >= _MIN_SYLLABLE_COUNT]
        self._syllables = [
            Urn(Counter("".join(word[part] for word in foreign)), random)
            for part in (slice(1), slice(1, -1), slice(-1, None))
        ]

        content = {"noun": 10, "verb": 4, "adjective": 1, "idiom": 2, "name": 1, "modifier": 0.3}
        self._content_group = Urn(content, random)
        self.of_slot: dict[str, Callable[[], str]] = {
            "未##人": self.person,
            "未##地": self.place,
            "未##团": self.of_group["name"],
            "未##专": self._other_name,
            "未##数": self.number,
            "未##时": self.time,
            "未##串": self.latin,
            "未##它": lambda: self.of_group[self._content_group()](),
        }

    def person(self) -> str:
        """A person's name. A foreign one may be several words, with spaces between them."""
        kind = self._random.random()
        if kind < 0.15:
            return self.of_group["person"]()
        if kind < 0.35:
            return self._foreign()
        if kind < 0.42:
            return f"{self._foreign()} · {self._foreign()}"
        surname = self._random.choice(_COMPOUND_SURNAMES) if kind < 0.43 else self._surname()
        return surname + "".join(urn() for urn in self._given[self._random.random() < 0.25 :])

    def place(self) -> str:
        kind = self._random.random()
        if kind < 0.15:
            return self._foreign()
        if kind < 0.35:
            return self._given[0]() + self._given[1]() + self._random.choice(_PLACE_ENDINGS)
        return self.of_group["place"]()

    def number(self) -> str:
        random = self._random
        size = int(10 ** random.uniform(0.3, 3.5))
        large = random.randint(100, 9999)
        small = random.randint(2, 99) if random.random() < 0.5 else random.randint(3, 10)
        forms = {
            str(size): 35,
            f"{size}.5": 6,
            f"{small}.5%": 8,
            f"{size}{random.choice('万万亿')}": 8,
            f"{small}.5{random.choice('万亿')}": 4,
            f"第{small}": 3,
            _in_characters(small): 24,
            f"第{_in_characters(small)}": 6,
            _in_characters(size): 1.5,
            _in_characters(large): 1,
            f"第{_in_characters(large % 1200 + 100)}": 1.5,
            f"{_in_characters(small)}{random.choice('万万亿')}{_in_characters(large)}": 0.7,
            f"{_in_characters(small)}万{random.choice(_DIGITS[1:])}千": 0.5,
            random.choice("一两三四五六七八九几数上")
            + random.choice(["百", "千", "万", "亿", "百万", "千万"]): 4,
            random.choice(["十几", "几十", "数十", "两三", "三四", "七八", "二三十", "四五十"]): 2,
            f"百分之{_in_characters(small)}": 1,
            f"{random.choice('三四五十')}分之{random.choice('一二')}": 0.5,
        }
        return Urn(forms, random)()

    def time(self) -> str:
        random = self._random
        unit, largest = random.choices(
            [("年", 0), ("月", 12), ("日", 31), ("时", 24), ("点", 12)], [8, 8, 8, 1, 1]
        )[0]
        in_digits = random.random() < 0.8
        if unit == "年":
            year = str(random.randint(1900, 2030))
            return (
                year if in_digits else "".join(f"○{_DIGITS[1:]}"[int(digit)] for digit in year)
            ) + unit
        value = random.randint(1, largest)
        return (str(value) if in_digits else _in_characters(value)) + unit

    def digits(self) -> str:
        return self._random.choice(["1", "12", "123", "1999", "1.5"])

    def latin(self) -> str:
        """The model sees only the shape of a run of letters, so three forms stand for them all."""
        return self._random.choices(
            ["Word", "A1", self._random.choice(string.ascii_uppercase)], [7, 2, 1]
        )[0]

    def _other_name(self) -> str:
        return self._random.choice([self.of_group["name"], self._foreign, self.latin])()

    def _foreign(self) -> str:
        if self._random.random() < 0.4:
            return self.of_group["foreign"]()
        first, middle, last = self._syllables
        length = self._random.choices(range(4), [3, 9, 6, 2])[0]
        return first() + "".join(middle() for _ in range(length)) + last()


def _in_characters(number: int) -> str:
    """A number below 10,000 as it is read out."""
    digits = zip(f"{number:04}", ["千", "百", "十", ""], strict=True)
    reading = "".join(
        _DIGITS[int(digit)] + unit if digit != "0" else "零" for digit, unit in digits
    )
    return reading.strip("零").replace("零零", "零").removeprefix("一" if 10 <= number < 20 else "")
