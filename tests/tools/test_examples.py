import json

import pytest

from seac.sim.errors import SeacError
from seac.tools.asm import firmware_file
from seac.tools.examples import list_examples, write_examples


def test_every_shipped_example_is_listed_with_a_title():
    examples = list_examples()
    shipped = firmware_file("hello.seac").parent.glob("*.seac")
    assert sorted(example.name for example in examples) == sorted(path.name for path in shipped)
    assert all(example.text.startswith(f"; {example.title}\n;\n") for example in examples)


def test_the_command_writes_programs_that_run(seac, tmp_path):
    records = map(json.loads, seac("examples", "new/folder", "--json").stdout.splitlines())
    assert {record["path"] for record in records} == set(map(str, tmp_path.glob("new/folder/*")))
    assert seac("run", "new/folder/hello.seac", "--paper").stdout.startswith("Hello")


def test_a_changed_example_is_never_replaced(tmp_path):
    write_examples(tmp_path)
    write_examples(tmp_path)
    (tmp_path / "e.seac").write_text("; mine")
    (tmp_path / "hello.seac").unlink()
    with pytest.raises(SeacError, match=r"your own e\.seac"):
        write_examples(tmp_path)
    assert (tmp_path / "e.seac").read_text() == "; mine"
    assert not (tmp_path / "hello.seac").exists()


def test_a_file_is_not_a_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SeacError, match="not a folder"):
        write_examples(tmp_path / "file")
