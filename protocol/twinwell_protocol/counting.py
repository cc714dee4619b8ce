"""The one way to say how many."""


def counted(number: int, noun: str, form: str = "") -> str:
    """`form` is the number's format, such as `,`."""
    plural = noun + ("es" if noun.endswith("ch") else "s")
    return f"{number:{form}} {noun if number == 1 else plural}"
