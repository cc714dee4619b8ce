"""The tutorial. Data only: `goals` says what each field means."""

from .goals import Goal, Lesson, Task

_NOT_YET = "No need to drop it yet. Just line it up."

_MOVE = Lesson(
    "Move",
    (
        Task(
            "Press {left} until the piece is above the outline.",
            """
            .**.......
            .**.......
            """,
            "O",
            Goal.LINED_UP,
            missed=_NOT_YET,
        ),
        Task(
            "Now the other way, with {right}.",
            """
            .......**.
            .......**.
            """,
            "O",
            Goal.LINED_UP,
            missed=_NOT_YET,
        ),
    ),
    "The shadow on the floor shows where a piece will land.",
)

_TURN = Lesson(
    "Turn",
    (
        Task(
            "Press {clockwise} to turn the piece until it fits the outline.",
            """
            ....*.....
            ....**....
            ....*.....
            """,
            "T",
            Goal.LINED_UP,
            missed=_NOT_YET,
        ),
        Task(
            "{counter_clockwise} turns the other way. Turn this one, then move it with {right}.",
            """
            ......**..
            .......*..
            .......*..
            """,
            "L",
            Goal.LINED_UP,
            missed=_NOT_YET,
        ),
    ),
    "Either way gets there in the end. Use whichever is quicker.",
)

_DROP = Lesson(
    "Drop",
    (
        Task(
            "{soft_drop} lowers the piece gently. Take it down four rows.",
            "",
            "J",
            Goal.ROWS_LOWERED,
            amount=4,
            missed="That dropped it all the way. Use {soft_drop} for now.",
        ),
        Task(
            "{hard_drop} drops it all the way, for good. Drop it on the outline.",
            """
            ..*.......
            ..***.....
            """,
            "J",
            Goal.PLACED,
        ),
    ),
    "Here pieces wait for you. In a game they fall by themselves, slowly at first.",
)

_HOLD = Lesson(
    "Hold",
    (
        Task(
            "This piece does not fit the gap. {hold} puts it aside. Then drop the square in.",
            """
            ..LL**JJ..
            ..LL**JJ..
            """,
            "SO",
            Goal.PLACED,
            hold=True,
            missed="Press {hold} first, then drop the square in the gap.",
        ),
        Task(
            "Now there is a place for it. {hold} swaps it back. Drop it in.",
            """
            ....**....
            .JJ**OOLL.
            """,
            "Z",
            Goal.PLACED,
            held="S",
            hold=True,
            missed="Press {hold} to get the other piece back, then drop it.",
        ),
    ),
    "You may hold once for each piece that you drop.",
)

_CLEAR = Lesson(
    "Clear lines",
    (
        Task(
            "A full row vanishes. Fill this one with {hard_drop}.",
            """
            J........L
            JJJ****LLL
            """,
            "I",
            Goal.LINES,
        ),
        Task(
            "Now four at once. Turn the piece, take it to the wall with {far_right}, and drop it.",
            """
            OO.....S..
            OOJJJZZSS*
            LLLTJIZZS*
            LOOTTIJJJ*
            ZOOTLLLSJ*
            """,
            "I",
            Goal.LINES,
            amount=4,
        ),
    ),
    "Clears attack your rival. Two lines send 1 row, three send 2, and four send 4.",
)

_GARBAGE = Lesson(
    "Garbage",
    (
        Task(
            "A rival attacks! The bar on the left of the well is 3 rows of garbage, waiting. "
            "Drop the piece anywhere, and watch.",
            """
            ........OO
            JJJ..LLLOO
            """,
            "T",
            Goal.GARBAGE_RISEN,
            incoming=3,
            missed="A clear holds garbage back. This time, clear nothing.",
        ),
        Task(
            "Garbage pushes you up, and at the top you lose. "
            "Here come 4 more rows: clear four lines to cancel them.",
            """
            .......OO.
            *SSLLLZOOJ
            *TSSLZZJJJ
            *TTOOZIIII
            *TJOOSSLLL
            """,
            "I",
            Goal.GARBAGE_CANCELLED,
            amount=4,
            incoming=4,
            missed="The garbage got in. Turn the piece, and take it to the wall with {far_left}.",
        ),
    ),
    "Your attack cancels waiting garbage first. What is left over goes to your rival.",
)

_DIG = Lesson(
    "Dig",
    (
        Task(
            "Each row of garbage has one hole. Fill the top hole, then the next. "
            "Clear all three rows. If you cover a hole, {undo} takes the piece back.",
            """
            ***.......
            G*GGGGGGGG
            GGGGGGGG.G
            GGGG.GGGGG
            """,
            "TTITLJI",
            Goal.GARBAGE_DUG,
            amount=3,
            pieces=7,
            missed="Out of pieces. Point each one down into the top hole.",
        ),
    ),
    "That is all you need to play: clear lines, keep low, and be the last one standing.",
)

_T_SPIN = Lesson(
    "T-spin",
    (
        Task(
            "This slot has a roof. Turn the T once with {clockwise}, lower it all the way with "
            "{far_down}, turn it again, and drop.",
            """
            OOLL..ZZ..
            OOL***JZZI
            JJJS*LLLTI
            """,
            "T",
            Goal.SPIN_CLEAR,
            missed="The last move must be the turn into the slot.",
        ),
    ),
    "A T turned into a tight slot sends two rows for each line that it clears.",
    optional=True,
)

_COMBO = Lesson(
    "Combos",
    (
        Task(
            "Clear a line with each of these three pieces, one after another.",
            """
            L........J
            LLLS...JJJ
            OOSS...ZZI
            OOSJ***LZI
            TTTJJJ*LLI
            """,
            "JLO",
            Goal.CLEARS_IN_A_ROW,
            amount=3,
            pieces=3,
            missed="A piece that clears nothing ends the combo.",
        ),
    ),
    "The longer a combo runs, the more each clear sends.",
    optional=True,
)

LESSONS = (_MOVE, _TURN, _DROP, _HOLD, _CLEAR, _GARBAGE, _DIG, _T_SPIN, _COMBO)
