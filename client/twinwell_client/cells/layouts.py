"""Where keyboard layouts put their letters: a guess, for terminals that say only what was typed."""

import unicodedata

_LETTER_KEYS = "qwertyuiopasdfghjklzxcvbnm"


def _positions(*layouts: tuple[str, str]) -> dict[str, str]:
    return {letter: key for row in layouts for letter, key in zip(*row, strict=True)}


# In config.toml each of these is also a way to spell the US key, so no more may be added.
SPELLINGS = _positions(
    ("йцукенгшщзхъфывапролджэячсмитьбюёіїєў", "qwertyuiop[]asdfghjkl;'zxcvbnm,.`s]'o"),
    ("ςερτυθιοπασδφγηξκλζχψωβνμ", _LETTER_KEYS[1:]),
    ("קראטוןםפשדגכעיחלךףזסבהנמצתץ", "ertyuiopasdfghjkl;zxcvbnm,."),
    ("ضصثقفغعهخحجدشسيبلاتنمكطئءؤرىةوزظ", "qwertyuiop[]asdfghjkl;'zxcvnm,./"),
    ("ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡ", _LETTER_KEYS),
)
_POSITIONS = SPELLINGS | _positions(
    ("ๆไำพะัีรนยฟหกดเ้่าสผปแอิืทมใ", _LETTER_KEYS + ",."),  # Thai Kedmanee
    ("ौैाीूबहगदजोे्िुपरकतॆंमनवलस", _LETTER_KEYS),  # Devanagari InScript
    ("ქწერტყუიოპასდფგჰჯკლზხცვბნმ", _LETTER_KEYS),  # Georgian
)
# Hebrew, Greek and Bulgarian have these marks on letter keys. On Dvorak or AZERTY, which have
# every Latin letter elsewhere, a mark is only itself.
_MARKS_ON_LETTERS = {("'", "w"), ("/", "q"), (";", "q"), (",", "q")}


def us_key(character: str, reported: str = "") -> str:
    """The US key that a lower-case character stands for. `reported` is where its key really is."""
    if is_latin(character):
        return reported if (character, reported) in _MARKS_ON_LETTERS else character
    if reported:
        return reported
    if character.isdecimal():
        return str(int(character))
    if unicodedata.east_asian_width(character) == "F":  # as an input method types Latin
        return unicodedata.normalize("NFKC", character)[0]
    return _POSITIONS.get(character, character)


def is_latin(character: str) -> bool:
    return character < "\u0370" or unicodedata.name(character, "").startswith("LATIN")
