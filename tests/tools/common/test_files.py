from pathlib import Path

import pytest

from seac.sim.errors import SeacError
from seac.tools.common.files import check_output, read_text, whole_file, write_text


@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_an_unfinished_file_leaves_the_old_one(tmp_path, error):
    path = tmp_path / "kept.img"
    path.write_text("old")
    with pytest.raises((KeyboardInterrupt, SeacError)), whole_file(path) as file:
        file.write("half")
        raise error
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("kept.img", "old")]


def test_a_link_and_a_mode_outlast_rewriting(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    write_text(link, "new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


def test_a_full_device_is_named():
    with pytest.raises(SeacError, match="/dev/full: cannot write it: No space"):
        write_text(Path("/dev/full"), "words")


def test_an_output_may_not_be_an_input(tmp_path):
    with pytest.raises(SeacError, match="pick a new name"):
        check_output(tmp_path / "a.seac", tmp_path / "." / "a.seac")


def test_a_file_past_the_limit_is_refused(tmp_path):
    (tmp_path / "long").write_text("x" * 11)
    with pytest.raises(SeacError, match="limit of 10 characters"):
        read_text(tmp_path / "long", 10)


@pytest.mark.parametrize("ending", [".seac", ".SEAC", ".py", ".tape", ".img", ".snapshot"])
def test_an_input_is_replaced_only_by_another_of_its_kind(tmp_path, ending):
    path, link = tmp_path / f"a{ending}", tmp_path / "link.csv"
    path.touch()
    link.symlink_to(path)
    for output in (path, link):
        with pytest.raises(SeacError, match="would be lost"):
            check_output(output)
    check_output(path, kind=ending.lower())
