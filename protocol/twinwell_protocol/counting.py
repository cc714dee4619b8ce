"""The one way to say how many."""


def counted(number: int, noun: str, form: str = "") -> str:
    """`form` is the number's format, such as `,`."""
    return f"{number:{form}} {noun if number == 1 else noun + 's'}"
