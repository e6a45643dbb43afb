"""A rule, or the reason why none was found, in plain words."""

from collections.abc import Sequence
from dataclasses import dataclass

from seac.tools.formula.expression import Expression, Move, length
from seac.tools.formula.reader import Flaw, Objection

_LONGEST_SPOKEN = 10  # moves; past that, the formula is the clearer of the two


@dataclass(frozen=True)
class Voice:
    """A way to speak of the animal's opponent."""

    subject: str
    pronoun: str
    own: str
    verb_ending: str
    flaws: dict[Flaw, str]

    def rule(self, rule: Expression, *, certain: bool = True) -> str:
        """What an opponent that plays the value of `rule` does."""
        opening = (
            self.subject.capitalize() if certain else f"As far as this game shows, {self.subject}"
        )
        return f"{opening} {self._action(rule)}."

    def objection(self, objection: Objection) -> str:
        words = self._name(objection.move) if objection.move else ""
        return (
            f"Found no rule: {self.flaws[objection.flaw].format(move=objection.move, words=words)}."
        )

    def _action(self, rule: Expression) -> str:
        play = f"play{self.verb_ending}"
        if isinstance(rule, Move):
            verb = f"repeat{self.verb_ending}" if rule.value else f"{play} the opposite of"
            return f"{verb} {self._name(rule.name)}"
        if not rule.parts:
            return f"{play} {rule} whatever went before"
        if length(rule) > _LONGEST_SPOKEN:
            return f"{play} the value of a formula that is too long to put in words"
        return f"{play} 1 when {self._condition(rule)}; otherwise {self.pronoun} {play} 0"

    def _name(self, move: str) -> str:
        owner = "the animal's" if move[0] == "a" else self.own
        back = int(move[1:])
        when = {1: "last move", 2: "move before last"}.get(back, f"move of {back} plays back")
        return f"{owner} {when}"

    def _condition(self, expression: Expression, *, nested: bool = False) -> str:
        if isinstance(expression, Move):
            return f"{self._name(expression.name)} was {expression.value:d}"
        moves = [part for part in expression.parts if isinstance(part, Move)]
        clauses = [self._condition(part, nested=True) for part in expression.parts]
        if expression.operator != "^":
            text = _listed(clauses, "and" if expression.operator == "&" else "or")
        elif len(moves) < len(clauses):
            two = len(clauses) == 2
            how_many = "just one of these holds" if two else "an odd number of these hold"
            text = f"{how_many}: {', '.join(clauses)}"
        else:
            even = sum(not move.value for move in moves) % 2
            names = _listed([self._name(move.name) for move in moves], "and")
            if len(moves) == 2:
                text = f"{names} {'were the same' if even else 'differed'}"
            else:
                text = f"there is an {'even' if even else 'odd'} number of ones among {names}"
        return f"({text})" if nested else text


def _listed(items: Sequence[str], conjunction: str) -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


OF_THE_OPPONENT = Voice(
    "the opponent",
    "it",
    "its own",
    "s",
    {
        Flaw.OUTSIDE: "the opponent's moves go with {move}, which is not part of the stimulus",
        Flaw.CHANCE: "no function of the stimulus foretells the opponent better than chance",
        Flaw.PARTIAL: "some stimuli foretell the opponent's move and others do not",
        Flaw.PATTERN: "the best formula's misses follow a pattern, so it is not the whole rule",
    },
)
TO_THE_PLAYER = Voice(
    "you",
    "you",
    "your",
    "",
    {
        Flaw.OUTSIDE: "your moves go with {words}, which the animal does not see",
        Flaw.CHANCE: "the last few moves did not foretell yours better than luck would",
        Flaw.PARTIAL: "you were predictable after some moves, but not after others",
        Flaw.PATTERN: "your moves have a pattern, but no simple rule covers all of it",
    },
)
