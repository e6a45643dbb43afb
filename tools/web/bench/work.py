"""A program as the page holds it, and how it becomes something that a machine can load."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from seac.sim.errors import SeacError
from seac.tools.asm import AssemblyError, Source
from seac.tools.asm.advice import LonePlayerError
from seac.tools.asm.mistakes import Location, Mistake
from seac.tools.formats import parse_tape
from seac.tools.game import Settings, build_game
from seac.tools.programs import Program, parse_program

Files = Mapping[str, str]  # the visitor's other files, for a program to include

PROGRAMS = Path(__file__).parent / "programs"  # those that only the site offers
PLAYER_TRIALS = 1000
SEED = 0
TAPE_NAME = "tape"


@dataclass(frozen=True)
class OpenProgram:
    name: str
    text: str
    tape: str = ""
    seat: str = "opponent"  # in the game, if it is a player
    model: str = ""

    def words_on_tape(self) -> list[int]:
        return parse_tape(TAPE_NAME, self.tape)

    def build(self, files: Files) -> Program:
        try:
            return self.alone(files)
        except LonePlayerError:
            return self.in_a_game(files)

    def alone(self, files: Files, *, optimize: bool = True) -> Program:
        with _folder_of(files) as folder:
            return parse_program(
                self.name, self.text, folder=folder, optimize=optimize, model=self.model or None
            )

    def in_a_game(self, files: Files, *, optimize: bool = True) -> Program:
        with _folder_of(files) as folder:
            player = Source(self.name, self.text, folder)
            if self.seat == "learner":
                settings = Settings(learner=player, trials=PLAYER_TRIALS)
            else:
                settings = Settings(opponent=player, trials=PLAYER_TRIALS)
            return game_program(settings, optimize=optimize, model=self.model)


def game_program(settings: Settings, *, optimize: bool = True, model: str = "") -> Program:
    game = build_game(settings, optimize=optimize, model=model)
    return Program(game.image(SEED), game.assembly)


@contextmanager
def _folder_of(files: Files) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        for name, text in files.items():
            if PurePath(name).name != name:
                raise SeacError(f"{name[:60]!r} is not a file's name")
            Path(folder, name).write_text(text, encoding="utf-8", errors="replace")
        try:
            yield Path(folder)
        except AssemblyError as error:
            raise type(error)(list(map(_without_folders, error.mistakes))) from None


def _without_folders(mistake: Mistake) -> Mistake:
    """The visitor has no folders, so a file goes by its name alone."""

    def shorten(where: Location) -> Location:
        return where._replace(
            file=PurePath(where.file).name, call=where.call and shorten(where.call)
        )

    return Mistake(shorten(mistake.where), mistake.column, mistake.cause)
