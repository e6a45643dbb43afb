from pathlib import Path
from typing import Annotated

import typer

from seac.tools.cli.common import JsonOption, print_json, print_table
from seac.tools.examples import list_examples, write_examples


def examples(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="Where to write them. Without it, they are listed."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Write the example programs into a folder.

    A file of the same name that you have changed is never replaced.
    """
    shipped = list_examples()
    paths = write_examples(folder) if folder else [Path(example.name) for example in shipped]
    if as_json:
        for example, path in zip(shipped, paths, strict=True):
            written = str(path.resolve()) if folder else None
            print_json({"name": example.name, "title": example.title, "path": written})
        return
    rows = [(example.name, example.title) for example in shipped]
    print_table(("example", "what it does"), rows, text_columns=(0, 1))
    print(f"\nTry: seac run {paths[0]} --paper" if folder else "\nTo get them: seac examples DIR")
