"""Whatever a trainer does to its process, the command finishes, and its output is whole."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest
from papers import CLAIM, audited, outcome, paper, trainer, write
from toys import report_on

from theorycheck import Claim
from theorycheck.cli.main import main
from theorycheck.report.model import to_json

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses signals and the C library")

COMMAND = [sys.executable, "-m", "theorycheck"]
TOP = "import atexit, ctypes, io, multiprocessing, signal, subprocess, time\nC = ctypes.CDLL(None)"


def suite(folder, top="", **bodies):
    for name, body in bodies.items():
        source = trainer(f"{body}\nrate = 1", f"{TOP}\n{top}")
        write(folder, {f"{name}.py": source, f"thm_{name}.py": CLAIM.format(module=name, id=name)})
    return folder


@pytest.mark.parametrize(
    ("jobs", "causes"),
    [
        (
            1,
            {
                "ctypes.string_at(0)": "SIGSEGV (segmentation fault) in bad0.py, line 9",
                "sys.exit()": "SystemExit",
            },
        ),
        (
            2,
            {
                "os._exit(0)": "exit status 0",
                "raise KeyboardInterrupt": "KeyboardInterrupt",
                "input()": "EOFError",
            },
        ),
    ],
)
def test_a_crash_is_an_error_that_names_its_cause_and_spares_the_rest(jobs, causes, tmp_path, capfd):
    folder = suite(tmp_path / "paper", good="", **{f"bad{k}": body for k, body in enumerate(causes)})
    assert main(["check", "--suite", str(folder), "--jobs", str(jobs), "--json"]) == 3
    *bad, good = (claim["checks"][0] for claim in json.loads(capfd.readouterr().out)["claims"])
    assert good["verdict"] == "pass"
    for check, cause in zip(bad, causes.values(), strict=True):
        assert (check["verdict"], cause in check["summary"]) == ("error", True), check["summary"]


def test_a_trainer_that_always_crashes_is_not_tried_with_every_seed(tmp_path):
    body = "with open(HERE / 'tried', 'a') as log: print(seed, file=log)\nos._exit(1)"
    (check,), _ = audited(folder := paper(tmp_path / "paper", body, arguments="seed"))
    assert "at seed 0 ended its process with exit status 1" in check.summary
    assert set((folder / "tried").read_text().split()) == {"0", "1"}


def test_untidy_trainers_pass_and_leave_the_output_whole_and_in_utf_8(tmp_path):
    noise = "C.printf(b'from C'); os.system('echo from a shell'); os.write(1, b'raw'); print('é')"
    top = f"{noise}\natexit.register(print, 'at exit')\nos.chdir(HERE)\n"
    top += "sys.stdout = io.TextIOWrapper(sys.stdout.buffer)"
    folder = suite(
        tmp_path / "paper",
        top,
        loud=noise,
        wandering="assert Path.cwd() == HERE\nsys.stdout.close()",
        gone=f"os.chdir(tempfile.mkdtemp(dir={str(tmp_path)!r}))",
        forking="with multiprocessing.get_context('fork').Pool(1) as pool: pool.map(abs, [1])",
    )
    write(folder, {"lem.py": "from theorycheck import *\nclaim = Claim('lem', 'η ≤ 1')"})
    words = [*COMMAND, "check", "--suite", "paper", "--jobs", "1", "--json", "--save", "saved"]
    variables = os.environ | {"PYTHONIOENCODING": "cp1252", "THEORYCHECK_CACHE": "relative"}
    ended = subprocess.run(words, cwd=tmp_path, env=variables, capture_output=True)
    assert ended.returncode == 0, ended.stderr
    report = json.loads(ended.stdout.decode())
    assert [check["verdict"] for claim in report["claims"] for check in claim["checks"]] == ["pass"] * 4
    assert report == json.loads((tmp_path / "saved" / "report.json").read_bytes())
    assert (tmp_path / "relative").is_dir()
    assert all(each in ended.stderr for each in (b"from C", b"from a shell", b"raw", b"at exit"))


@pytest.mark.parametrize("locale", [{"PYTHONIOENCODING": "cp1252"}, {"LC_ALL": "C", "PYTHONUTF8": "0"}])
def test_redirected_output_is_utf_8_in_any_locale(locale, tmp_path, capsys):
    saved = tmp_path / "saved.json"
    saved.write_text(to_json(report_on(Claim("thm", "η ≤ 1"))))
    words = ["report", "--from", str(saved), "--format", "html"]
    printed = subprocess.run([*COMMAND, *words], env=os.environ | locale, capture_output=True).stdout
    assert main(words) == 0
    assert printed == capsys.readouterr().out.encode()
    assert not printed.isascii()


def test_a_suite_that_leaves_as_it_is_imported_is_refused(tmp_path, capsys):
    assert main(["check", "--suite", str(paper(tmp_path / "paper", "", "os._exit(0)"))]) == 2
    assert "trainer.py, line 5: SystemExit: os._exit(0)" in capsys.readouterr().err


def test_one_run_does_not_set_a_variable_for_the_next(tmp_path):
    body = "rate = 1 + ('SEEN' in os.environ) - seed / 1e9\nos.environ['SEEN'] = '1'"
    assert outcome(paper(tmp_path / "paper", body, arguments="seed")) == ("pass", "trained")


def test_a_trainer_that_cannot_be_sent_to_a_worker_still_runs(tmp_path, capsys):
    top = "import threading\nfrom functools import partial"
    folder = paper(tmp_path / "paper", "rate = 1", top, "lock")
    claim = CLAIM.format(module="trainer", id="thm").replace(
        ", train,", ", partial(train, lock=threading.Lock()),"
    )
    assert main(["check", "--strict", "--suite", str(write(folder, {"thm.py": f"{top}\n{claim}"}))]) == 0
    assert "passes" in capsys.readouterr().out


def test_a_silent_run_is_named_and_ctrl_c_ends_it_with_all_that_it_started(tmp_path):
    body = "subprocess.Popen(['sleep', '600'])\n(HERE / 'began').touch()\nC.sleep(600)\ntime.sleep(600)"
    folder = suite(tmp_path / "paper", stuck=body)
    quick = "from theorycheck.cli import main, progress; progress._LONG = progress._SECONDS_BETWEEN_LINES = 0"
    words = [sys.executable, "-c", f"{quick}; exit(main.main())", "check", "--suite", folder, "--jobs", "1"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        named = next(line for line in process.stderr if "has run for" in line and (folder / "began").exists())
        started = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGINT)
        rest = process.stderr.read()
    assert "the trainer train (stuck.py, line 8) at seed 0 has run for" in named
    assert (process.returncode, "Traceback" in rest, len(started)) == (130, False, 2)
    for each in started:
        with suppress(psutil.NoSuchProcess):
            assert each.status() == psutil.STATUS_ZOMBIE
