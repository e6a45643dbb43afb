import json
import signal
import subprocess
import sys
from pathlib import Path

import parity_model as model
import pytest
from typer.testing import CliRunner

from seac.tools.cli.app import build_app
from seac.tools.parity import Contrast, Net, Task, search, search_many
from seac.tools.parity.programs import contrast_program, search_program
from seac.tools.reproduce.chapters.parity import chapter
from seac.tools.reproduce.results import Chart, Plan

SHORT = ("--length", "8-15", "--set-size", "20")


def records(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_the_default_is_the_papers_task_and_its_weights_work_elsewhere(seac):
    (record,) = records(seac("parity", "--json", "--string", "0 0 1 0"))
    run = search()
    for key in ("trials", "test_correct", "test_error", "cycles"):
        assert record[key] == getattr(run, key)
    hidden, output = record["weights"]["hidden"], record["weights"]["output"]
    assert [row[3] for row in hidden] == [0] * 10
    assert (len(output), output[2]) == (13, 0)
    error = model.error(hidden, output, "0010")
    assert 1 - record["string"]["output"] == pytest.approx(error, abs=1e-5)
    assert record["automaton"]["transitions"]["even"] == {"0": "odd", "1": "even"}


def test_runs_print_a_line_each(seac):
    lines = records(seac("parity", "--net", "A1", "--runs", 3, "--seed", 7, "--json", *SHORT))
    runs = search_many("a1", 3, 7, task=Task(20, 8, 15))
    assert [(line["seed"], line["cycles"]) for line in lines] == [(r.seed, r.cycles) for r in runs]


def test_one_run_in_words(seac, tmp_path):
    (tmp_path / "mine.txt").write_text("0110\n" * 1000 + "0")
    text = seac("parity", "--net", "a1", "--string-file", "mine.txt", "--plot", "net.png").stdout
    text = " ".join(text.split())
    for part in ("2,906 on average", "not expected to replicate", "hours", "4,001 bits has an odd"):
        assert part in text
    assert (tmp_path / "net.png").read_bytes().startswith(b"\x89PNG")


def test_giving_up_is_reported_and_another_task_is_not_set_beside_the_paper(seac, tmp_path):
    text = seac("parity", "--runs", 2, "--max-trials", 1, "--plot", "trials.svg", *SHORT).stdout
    assert "2 runs reached --max-trials" in text
    assert "paper" not in text
    assert "<svg" in (tmp_path / "trials.svg").read_text()


def test_a_contrast_learner(seac):
    (record,) = records(seac("parity", "--learner", "kirsch", "--length", 3, "--json"))
    assert record["test_correct"] == 100
    assert "test strings right" in seac("parity", "--learner", "q-learning", "--runs", 2).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--net", "a3"), "choose from a1, a2, a2-no-self"),
        (("--string", "012"), "--string:1:3: '2' is not a bit"),
        (("--string", ""), "no bits"),
        (("--string-file", "absent"), "absent: cannot read it"),
        (("--length", "many"), "a range such as"),
        (("--length", "9-3"), "cannot be longer"),
        (("--runs", "0"), "runs must be"),
        (("--plot", "net.doc"), "must end in"),
        (("--learner", "kirsch", "--net", "a1"), "do not go with --learner"),
    ],
)
def test_a_bad_call_names_its_cause(seac, arguments, message):
    done = seac("parity", *arguments, expect=2)
    assert (message in done.stderr, done.stdout) == (True, "")


def test_ctrl_c_ends_many_runs():
    command = [Path(sys.executable).with_name("seac"), "parity", "--runs", "100000", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=60)
    assert (process.returncode, errors.strip()) == (130, b"")


def test_ctrl_c_reports_the_runs_so_far(monkeypatch):
    def one_run_then_ctrl_c(net, _runs, seed, task, **_options):
        yield search(net, seed, task=task, max_trials=1)
        raise KeyboardInterrupt

    monkeypatch.setattr("seac.tools.parity.experiment.search_many", one_run_then_ctrl_c)
    done = CliRunner().invoke(build_app("parity"), ["parity", "--runs", "9", "--length", "5"])
    assert done.exit_code == 130
    assert "1 run from seed 0" in done.output


def test_the_assembler_is_free_to_place_the_firmware():
    programs = [*map(search_program, Net), *map(contrast_program, Contrast)]
    assert not any(program.note for program in programs)


def test_the_reports_chapter():
    result = chapter(Plan(games=2, workers=1))
    assert {finding.name: finding.paper for finding in result.findings} == {
        "parity-a1": 2906,
        "parity-a2": 2797,
        "parity-a2-no-self": 250,
    }
    assert "The paper has no figure for such learners" in result.findings[-1].remark
    charts = [part.draw() for part in result.body if isinstance(part, Chart)]
    assert [len(figure.axes) for figure in charts] == [3, 2, 1]
