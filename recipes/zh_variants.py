"""Which Chinese characters are read as the same one, from OpenCC's tables."""

from importlib.resources import files

# 著 is the traditional form of 着 and also a simplified character, so the two have to share.
_EXTRA = {
    "著": "着",
    "妳": "你",
    "牠": "它",
    "祂": "他",
    "麽": "么",
    "〇": "○",
    "・": "·",
    "‧": "·",
    "•": "·",
    "―": "—",
    "─": "—",
    "⋯": "…",
    "「": "“",
    "」": "”",
    "﹐": ",",
    "｡": "。",
}


def opencc_table(name: str) -> dict[str, list[str]]:
    """One of OpenCC's dictionaries: each entry and its conversions, the usual one first."""
    lines = (files("opencc") / "dictionary" / f"{name}.txt").read_text("utf-8").splitlines()
    return {entry: conversions for entry, *conversions in map(str.split, lines)}


def character_variants() -> dict[str, str]:
    """Maps the traditional characters of Taiwan and Hong Kong to simplified ones."""
    simplified = {old: new[0] for old, new in opencc_table("TSCharacters").items()}
    for region in "TWVariants", "HKVariants":
        for standard, local_forms in opencc_table(region).items():
            for local in local_forms:
                if not _is_simplified(local):
                    simplified.setdefault(local, simplified.get(standard, standard))
    simplified |= _EXTRA
    return {old: simplified.get(new, new) for old, new in simplified.items() if old != new}


def _is_simplified(character: str) -> bool:
    return bool(character.encode("gb2312", "ignore"))
