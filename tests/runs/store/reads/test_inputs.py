"""A stored run is used while all that it read is unchanged, and no longer."""

import base64
import gzip
import importlib.util
import io
import json
import re
import shutil
import sqlite3
import sys
import zipfile
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from papers import CLAIM, audited, outcome, paper, trainer, write
from stores import cache, contents

from theorycheck.runs.store import libraries
from theorycheck.runs.store.entry import pack, unpack
from theorycheck.runs.store.held import held_by

TRAINED, STORED, FAILS = ("pass", "trained"), ("pass", "stored"), ("fail", "trained")
READ = "rate = (HERE / 'rate').read_text()"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    (tmp_path / "start").mkdir()
    monkeypatch.chdir(tmp_path / "start")


def array(rate):
    np.save(file := io.BytesIO(), rate)
    return file.getvalue()


def database(rate):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute(f"create table t as select {rate}")
        return connection.serialize()


SMALL, LARGE = {"rate": "1"}, {"rate": "2"}
FILES = {
    "pathlib": (READ, "", SMALL, LARGE),
    "open": ("rate = open(os.path.dirname(__file__) + '/rate').read()", "", SMALL, LARGE),
    "descriptor": ("rate = os.read(os.open(HERE / 'rate', os.O_RDONLY), 9)", "", SMALL, LARGE),
    "load": ("rate = np.load(HERE / 'a.npy')", "", {"a.npy": array(1)}, {"a.npy": array(2)}),
    "loadtxt": ("rate = np.loadtxt(HERE / 'rate')", "", SMALL, LARGE),
    "sqlite": (
        "rate, = sqlite3.connect(HERE / 'db').execute('select * from t').fetchone()",
        "import sqlite3",
        {"db": database(1)},
        {"db": database(2)},
    ),
    "import time": (
        "rate = Config.read()",
        f"{READ}\nclass Config: read = iter([rate] * 99).__next__",
        SMALL,
        LARGE,
    ),
    "late import": ("from .late import rate", "", {"late.py": trainer("", READ), **SMALL}, LARGE),
    "thread": (
        "rate, = ThreadPoolExecutor().map(np.loadtxt, [HERE / 'rate'])",
        "from concurrent.futures import ThreadPoolExecutor",
        SMALL,
        LARGE,
    ),
    "exists": ("rate = 1 + (HERE / 'rate').exists()", "", {}, LARGE),
    "isfile": ("rate = 2 - os.path.isfile(HERE / 'rate')", "", SMALL, {"rate": None}),
    "not found": (f"try: {READ}\nexcept OSError: rate = 1", "", {}, LARGE),
    "size": ("rate = os.path.getsize(HERE / 'rate')", "", SMALL, {"rate": "11"}),
    "listdir": ("rate = len(os.listdir(HERE / 'data'))", "", {"data/a": ""}, {"data/b": ""}),
    "glob": ("rate = len(list(HERE.rglob('*.csv')))", "", {"data/a.csv": ""}, {"data/more/b.csv": ""}),
    "default written": (
        f"if not (HERE / 'rate').exists(): (HERE / 'rate').write_text('1')\n{READ}",
        "",
        {},
        LARGE,
    ),
    "copied": (
        "rate = open(shutil.copy(HERE / 'rate', tempfile.mkdtemp(dir=HERE))).read()",
        "import shutil",
        SMALL,
        LARGE,
    ),
    "module by path": (
        "rate = runpy.run_path(str(HERE / 'a' / 'b' / 'c.py'))['rate']",
        "import runpy",
        {"a/b/c.py": "rate = 1"},
        {"a/b/c.py": "rate = 2"},
    ),
    "module by name": (
        "from .helper import get\nrate = get()",
        "",
        {
            "helper.py": "import importlib\nget = lambda: importlib.import_module('.a.b', __package__).rate",
            "a/b.py": "rate = 1",
        },
        {"a/b.py": "rate = 2"},
    ),
    "package": (
        "import inner.part\nrate = inner.rate",
        "",
        {"inner/__init__.py": "rate = 1", "inner/part.py": ""},
        {"inner/__init__.py": "rate = 2"},
    ),
    "compiled code": (
        "c = ctypes.CDLL(None)\nc.read(c.open(bytes(HERE / 'rate'), 0), b := bytes(2), 1)\nrate = b[:1]",
        "import ctypes",
        SMALL,
        LARGE,
    ),
}


@pytest.mark.parametrize("way", FILES)
def test_a_change_to_a_file_trains_again(way, tmp_path):
    body, top, before, after = FILES[way]
    folder = paper(tmp_path / "paper", body, top, **before)
    assert [outcome(folder), outcome(folder), outcome(write(folder, after))] == [TRAINED, STORED, FAILS]


def test_a_file_that_torch_loads_counts_and_torchs_own_do_not(tmp_path, monkeypatch):
    import torch

    folder = paper(tmp_path / "paper", "import torch\nrate = torch.load(HERE / 'w.pt')")
    torch.save(torch.tensor(1.0), folder / "w.pt")
    assert outcome(folder) == TRAINED
    monkeypatch.chdir(tmp_path)
    assert outcome(folder) == STORED
    torch.save(torch.tensor(2.0), folder / "w.pt")
    assert outcome(folder) == FAILS


@pytest.mark.parametrize(
    ("body", "top"),
    [
        ("rate = os.environ.get('RATE', 1)", ""),
        ("rate = 1 + ('RATE' in os.environ)", ""),
        ("rate = os.getenvb(b'RATE', 1)", ""),
        ("rate = RATE", "RATE = os.environ.pop('RATE', 1)"),
        ("rate = os.environ.setdefault('RATE', '1')", ""),
        ("rate = dict(os.environ).get('RATE', 1)", ""),
        ("rate = 1 + any(name.startswith('RAT') for name in os.environ)", ""),
        ("rate = held()", "held = functools.cache(lambda: os.getenv('RATE', 1))\nheld()"),
    ],
)
def test_a_change_to_a_variable_trains_again(body, top, tmp_path, monkeypatch):
    folder = paper(tmp_path / "paper", body, top)
    assert outcome(folder) == TRAINED
    monkeypatch.setenv("OLDPWD", "/elsewhere")
    assert outcome(folder) == STORED
    monkeypatch.setenv("RATE", "2")
    assert outcome(folder) == FAILS
    monkeypatch.delenv("RATE")
    assert outcome(folder) == STORED


@pytest.mark.parametrize(
    ("body", "top", "setting"),
    [
        ("rate = os.environ['RATE']", "", "import os\nos.environ['RATE'] = '{}'\n"),
        (
            "rate = held()",
            "held = functools.cache(lambda: os.environ['RATE'])\nheld()",
            "import os\nos.environ['RATE'] = '{}'\n",
        ),
        ("rate = config.rate", "from . import config", "from . import config\nconfig.rate = {}\n"),
    ],
)
def test_what_a_claim_file_sets_for_the_trainer_counts(body, top, setting, tmp_path):
    folder, claim = (
        paper(tmp_path / "paper", body, top, **{"config.py": ""}),
        CLAIM.format(module="trainer", id="thm"),
    )
    found = [outcome(write(folder, {"thm.py": setting.format(rate) + claim})) for rate in (1, 1, 2)]
    assert found == [TRAINED, STORED, FAILS]


def test_every_run_depends_on_what_a_cache_read_once(tmp_path):
    data = trainer("", "load = functools.cache(lambda: (HERE / 'rate').read_text())")
    body, top = "rate = float(load()) - seed / 1e9", "from .data import load"
    files = {"data.py": data, "other.py": trainer(body, top, "seed"), **SMALL}
    folder = paper(tmp_path / "paper", body, top, "seed", **files)
    write(folder, {"lem.py": CLAIM.format(module="other", id="lem")})
    assert [each.verdict for each in audited(folder)[0]] == ["pass", "pass"]
    for check in audited(write(folder, LARGE))[0]:
        assert max(check.evidence["runs"][0]["each_run"]["margin"]) < 0


def test_what_is_only_written_or_never_read_does_not_count(tmp_path, monkeypatch):
    body = f"""{READ}
os.makedirs(HERE / 'logs', exist_ok=True)
with open(HERE / 'logs' / 'log', 'a') as log: log.write('a run')
from PIL import Image
Image.new('L', (1, 1)).save(HERE / 'logs' / 'plot.png')
with tempfile.TemporaryDirectory() as scratch:
    np.save(scratch + '/w.npy', 1)
    np.load(scratch + '/w.npy')"""
    folder = paper(tmp_path / "paper", body, **SMALL)
    assert outcome(folder) == TRAINED
    monkeypatch.setenv("UNREAD", "1")
    assert outcome(write(folder, {"logs/log": "", "logs/plot.png": None, "notes": "", "rate": "1"})) == STORED


@pytest.mark.parametrize(
    "path", ["'rate'", "Path.cwd() / 'rate'", "os.path.abspath('rate')", "Path('rate').resolve()"]
)
def test_a_path_from_the_working_folder_means_the_one_of_this_command(path, tmp_path, monkeypatch):
    folder, found = paper(tmp_path / "paper", f"rate = np.loadtxt({path})"), []
    for name, files in (("a", SMALL), ("b", SMALL), ("c", LARGE)):
        monkeypatch.chdir(write(tmp_path / name, files))
        found.append(outcome(folder))
    assert found == [TRAINED, STORED, FAILS]


@pytest.mark.parametrize(
    ("body", "top"),
    [("rate = np.loadtxt(HERE / 'rate')", ""), ("rate = open('rate').read()", "os.chdir(HERE)")],
)
def test_runs_move_with_a_suite_and_its_files(body, top, tmp_path, monkeypatch):
    folder = paper(tmp_path / "a" / "paper", body, top, **SMALL)
    monkeypatch.chdir(folder.parent)
    assert outcome(folder) == TRAINED
    monkeypatch.chdir(tmp_path / "start")
    copy = shutil.copytree(folder, tmp_path / "b" / "paper")
    write(folder, LARGE)
    assert [outcome(copy), outcome(write(copy, LARGE))] == [STORED, FAILS]


def test_a_copy_of_a_suite_reads_the_file_beside_the_copy(tmp_path):
    folder = paper(write(tmp_path / "a", SMALL) / "paper", "rate = (HERE.parent / 'rate').read_text()")
    copy = shutil.copytree(folder, write(tmp_path / "b", LARGE) / "paper")
    assert [outcome(folder), outcome(copy)] == [TRAINED, FAILS]


def test_a_copy_of_a_suite_may_still_read_the_original(tmp_path, monkeypatch):
    folder = paper(tmp_path / "a" / "paper", "rate = open(os.environ['FILE']).read()", **SMALL)
    monkeypatch.setenv("FILE", str(folder / "rate"))
    copy = shutil.copytree(folder, tmp_path / "b" / "paper")
    assert outcome(folder) == TRAINED
    write(folder, LARGE)
    assert outcome(copy) == FAILS


def test_a_link_that_points_elsewhere_trains_again(tmp_path):
    folder = paper(tmp_path / "paper", "rate = (HERE / 'rate').resolve().read_text()", a="1", b="2")
    found = []
    for target in "aab":
        (folder / "rate").unlink(missing_ok=True)
        (folder / "rate").symlink_to(target)
        found.append(outcome(folder))
    assert found == [TRAINED, STORED, FAILS]


def test_a_library_that_a_library_imports_counts_by_its_exact_version(tmp_path, monkeypatch):
    def install(version, rate):
        site = tmp_path / version / "site-packages"
        files = {"outer.py": "from inner import rate", "outer-1.dist-info/METADATA": "Version: 1"}
        files |= {"inner.py": f"rate = {rate}", f"inner-{version}.dist-info/METADATA": f"Version: {version}"}
        monkeypatch.setattr(sys, "path", [str(write(site, files)), *path])

    path, folder = sys.path[:], paper(tmp_path / "paper", "from outer import rate")
    install("1.0.0", 1)
    assert [outcome(folder), outcome(folder)] == [TRAINED, STORED]
    install("1.0.1", 2)
    assert outcome(folder) == FAILS


def test_a_library_with_no_version_counts_by_its_content(tmp_path, monkeypatch):
    def version(name, text):
        monkeypatch.syspath_prepend(write(tmp_path / name / "site-packages", {"bare/__init__.py": text}))
        return libraries.version_of("bare")

    assert version("a", "rate = 1") == version("b", "rate = 1") != version("c", "rate = 2")


def test_the_runs_of_a_trainer_that_starts_a_process_are_not_stored(tmp_path, caplog):
    folder = paper(tmp_path / "paper", "rate = os.popen(f'cat {HERE}/ra*').read()", **SMALL)
    assert [outcome(folder), outcome(write(folder, LARGE))] == [TRAINED, FAILS]
    assert "trainer.py starts a process" in caplog.text


def test_a_file_that_changes_between_runs_is_trusted_in_neither_state(tmp_path, caplog):
    body = f"{READ}\nif seed == 5: (HERE / 'rate').write_text('0')"
    folder = paper(tmp_path / "paper", body, arguments="seed", **SMALL)
    assert [outcome(folder), outcome(folder)] == [TRAINED, TRAINED]
    assert "rate changed while runs were reading it" in caplog.text


def test_an_archive_gives_away_no_value_content_or_path_and_its_runs_are_used(tmp_path, monkeypatch, capsys):
    body = "rate = json.load(open(HERE / os.environ['TOKEN']))['rate'] * len(os.listdir(HERE / 'data'))"
    files = {"swordfish": '{"rate": 1, "key": "opensesame"}', "data/rosebud": ""}
    folder = paper(tmp_path / "paper", body, **files)
    monkeypatch.setenv("TOKEN", "swordfish")
    assert outcome(folder) == TRAINED
    cache(capsys, "export", tmp_path / "runs.zip")
    with zipfile.ZipFile(tmp_path / "runs.zip") as archive:
        text = b"".join(gzip.decompress(archive.read(name)) for name in archive.namelist()[:-1])
    text += b"".join(map(base64.urlsafe_b64decode, json.loads(text.splitlines()[2])["inputs"]["paths"]))
    assert not re.search(rb"swordfish|opensesame|rosebud|" + tmp_path.name.encode(), text)
    monkeypatch.setenv("THEORYCHECK_CACHE", str(tmp_path / "other"))
    cache(capsys, "import", tmp_path / "runs.zip")
    assert outcome(shutil.move(folder, tmp_path / "start"), jobs=2) == STORED


def test_a_run_with_no_record_of_its_inputs_opens_and_is_not_used(tmp_path, store, capsys):
    folder = paper(tmp_path / "paper", READ, **SMALL)
    outcome(folder)
    (path,) = store.glob("runs/**/*.entry")
    entry = unpack(name := path.relative_to(store).as_posix(), path.read_bytes())
    path.write_bytes(pack(name, replace(entry, value={"measured": entry.value["measured"]})))
    before = contents(store)
    assert cache(capsys, "info")["states"]["damaged"]["files"] == 0
    assert outcome(write(folder, LARGE)) == FAILS
    assert before.items() <= contents(store).items()


OWN = """import dataclasses, os
from toys import Toy
@dataclasses.dataclass(frozen=True)
class Own(Toy):
    observe: None = None
    parameters, seeded, ends, self_contained = (), False, True, True
    def run(self, values, seed, series):
        os.system("exit 0")
        return Toy(lambda **_: {"x": 1}).run({"n": 1}, seed, series)
train = Own()
"""


@pytest.mark.parametrize(("alone", "second"), [(True, STORED), (False, TRAINED)])
def test_a_trainer_is_self_contained_only_if_all_of_it_is_from_one_package(alone, second, tmp_path):
    source = (
        OWN.replace("Own(Toy):", "Own:\n    validate = memory = step_cost = lambda *_: 1") if alone else OWN
    )
    folder = write(paper(tmp_path / "paper", ""), {"trainer.py": source})
    assert [outcome(folder), outcome(folder)] == [TRAINED, second]


def test_a_function_holds_the_same_in_a_wheel_as_in_its_checkout(tmp_path, monkeypatch):
    def held(place, rate=1):
        folder = write(tmp_path / place, {"wheeled.py": "RATE = 1\ndef train(): return RATE"})
        spec = importlib.util.spec_from_file_location("wheeled", folder / "wheeled.py")
        monkeypatch.setitem(sys.modules, "wheeled", module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
        module.RATE = rate
        return held_by(module.train)

    assert held("checkout") == held("site-packages") != held("site-packages", rate=2)
