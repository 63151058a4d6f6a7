"""The distribution as users get it, and the manual as they type it."""

import importlib
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import pytest
from manual import blocks
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from release import PUBLIC

ROOT = Path(__file__).parents[1]
BARE_ORACLE = ["--set=variant=hard", "--set=paths=[4,4,4]", "--set=guesser=noisy-oracle"]


def run(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.parametrize("words", [["--help"], ["sweep", "--help"], ["--version"]])
def test_help_loads_no_numerical_library(words, tmp_path):
    imports = run(sys.executable, "-X", "importtime", "-m", "boardlab", *words, cwd=tmp_path).stderr
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in imports.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "numba", "scipy", "pandas", "matplotlib", "pyarrow", "joblib"}


@pytest.mark.parametrize("name", PUBLIC)
def test_every_public_name_exists_and_is_documented(name):
    module, manual = importlib.import_module(name), (ROOT / "docs/reference/python.md").read_text()
    row = next(line for line in manual.splitlines() if line.startswith(f"| `{name}` |"))
    assert sorted(re.findall(r"`(\w+)`", row.split("|")[2])) == sorted(module.__all__)
    assert all(getattr(module, public) is not None for public in module.__all__)


def test_the_lab_names_no_game():
    shared = [
        path
        for path in (ROOT / "experiments").rglob("*.py")
        if not {"games", "benchmarks"} & {*path.relative_to(ROOT).parts}
    ]
    assert [path.name for path in shared if re.search("greenville|meadow|ark.nova", path.read_text().lower())] == []


PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


@pytest.mark.parametrize(
    ("system", "machine"),
    [("linux", "x86_64"), ("linux", "aarch64"), ("win32", "AMD64"), ("darwin", "x86_64"), ("darwin", "arm64")],
)
def test_each_platform_has_one_pin_within_the_bounds(system, machine):
    def applying(lines):
        platform = {"sys_platform": system, "platform_machine": machine}
        return [one for one in map(Requirement, lines) if not one.marker or one.marker.evaluate(platform)]

    lines = applying(line for line in (ROOT / "constraints.txt").read_text().splitlines() if not line.startswith("#"))
    pins = {pin.name.lower(): next(iter(pin.specifier)).version for pin in lines}
    assert len(pins) == len(lines)
    assert [one for one in applying(PROJECT["dependencies"]) if pins[one.name] not in one.specifier] == []
    assert (pins["numba"] in SpecifierSet("<0.63")) == ((system, machine) == ("darwin", "x86_64"))


def test_make_asks_for_the_pythons_that_pip_does():
    lowest, beyond = map(int, re.fullmatch(r">=3\.(\d+),<3\.(\d+)", PROJECT["requires-python"]).groups())
    check = (
        f'(3, {lowest}) <= sys.version_info < (3, {beyond}) and "boardlab needs Python 3.{lowest} to 3.{beyond - 1}.'
    )
    assert check in (ROOT / "Makefile").read_text()


@pytest.fixture
def clone_without_links(tmp_path):
    """The source as git checks it out on Windows: each link is a text file that holds its target."""
    clone, ignored = tmp_path / "clone", shutil.ignore_patterns("__pycache__")
    (clone / "boardlab").mkdir(parents=True)
    for name in ("sim", "agents", "experiments"):
        shutil.copytree(ROOT / name, clone / name, ignore=ignored)
        (clone / "boardlab" / name).write_text(f"../{name}")
    for file in [*ROOT.glob("boardlab/*.*"), *(ROOT / name for name in ("pyproject.toml", "README.md", "LICENSE"))]:
        shutil.copy(file, clone / file.relative_to(ROOT))
    return clone


WHERE = "import boardlab.agents, boardlab.experiments, boardlab.sim as sim; print(sim.__file__)"


def test_a_clone_without_links_imports_from_its_folder(clone_without_links):
    found = run(sys.executable, "-c", WHERE, cwd=clone_without_links).stdout.strip()
    assert Path(found).samefile(clone_without_links / "sim/__init__.py")


@pytest.mark.slow
@pytest.mark.parametrize("editable", [False, True])
def test_a_clone_without_links_installs(clone_without_links, tmp_path, editable):
    python, site = environment_with(tmp_path / "venv", *(["--editable"] if editable else []), clone_without_links)
    found = Path(run(python, "-c", WHERE, cwd=tmp_path).stdout.strip())
    assert found.samefile((clone_without_links if editable else site / "boardlab") / "sim/__init__.py")
    assert "greenville" in run(python.with_name("boardlab"), "list", cwd=tmp_path).stdout


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """A wheel, an sdist and a git repository, all from the working tree."""
    copy = tmp_path_factory.mktemp("build") / "project"
    ignored = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist", "runs", "*venv*")
    shutil.copytree(ROOT, copy, symlinks=True, ignore=ignored)
    for step in ("init", "add .", "-c user.name=test -c user.email=test@example.invalid commit --no-gpg-sign -m test"):
        run("git", *step.split(), cwd=copy)
    run(sys.executable, "-m", "build", "--outdir", copy.parent, copy, cwd=copy.parent)
    return {
        "wheel": next(copy.parent.glob("*.whl")),
        "sdist": next(copy.parent.glob("*.tar.gz")),
        "git": f"git+{copy.as_uri()}",
    }


def follow_the_tutorial(program, folder):
    folder.mkdir()
    said = {}
    for language, block in blocks("docs/guides/own-game.md"):
        if block.startswith("# tide_pools"):
            (folder / block.split()[1]).write_text(block)
            assert block.count("\n") < 100
        for line in block.splitlines() if language == "sh" else ():
            said.setdefault(line.split()[1], []).append(run(program, *shlex.split(line)[1:], cwd=folder).stdout)
    assert "That is an advantage" in (folder / "runs/first/report.html").read_text()
    assert 55 < float(re.search(r"^2 +1 +([\d.]+)%", said["sweep"][0], re.MULTILINE)[1]) < 59
    assert re.search(r"^1 +1 ", said["tune"][0], re.MULTILINE)
    assert abs(float(re.search(r"^1 +[\d.]+% +([\d.]+)%", said["compare"][0], re.MULTILINE)[1]) - 50) < 2
    assert float(re.search(r"^2 +([\d.]+)%", said["sweep"][1], re.MULTILINE)[1]) > 90


def environment_with(folder, *source):
    """A new environment's Python and site folder. It borrows this one's libraries, but not the checkout."""
    venv.create(folder, symlinks=True)
    python = folder / "bin/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-compile", *source)
    site = Path(run(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))").stdout.strip())
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return python, site


def installed(source, folder):
    """The command, and the package's files."""
    python, site = environment_with(folder, source)
    files = [*site.glob("boardlab/**/*.*"), *site.glob("boardlab-*/entry_points.txt")]
    contents = {file.relative_to(site): file.read_bytes() for file in files}
    assert run(python, "-c", "import boardlab.sim as s; print(s.__file__)", cwd=folder).stdout.startswith(str(site))
    return python.with_name("boardlab"), contents


@pytest.mark.slow
def test_it_installs_outside_the_checkout_and_runs_the_main_job(sources, tmp_path, command, monkeypatch):
    program, files = installed(sources["wheel"], tmp_path / "wheel")
    patterns = [
        f"{package}/**/*.{end}"
        for package in ("sim", "agents", "experiments")
        for end in ("jinja", "csv", "toml", "css")
    ]
    data = [file for pattern in patterns for file in ROOT.glob(pattern)]
    assert {Path("boardlab/py.typed"), *("boardlab" / file.relative_to(ROOT) for file in data)} <= files.keys()
    # Each install would compile anew, so the other two show that they hold the very same files.
    for source in ("sdist", "git"):
        other, same = installed(sources[source], tmp_path / source)
        assert same == files
        assert "63.9371%" in run(other, "exact", *BARE_ORACLE, cwd=tmp_path).stdout
    words = ["sweep", "--games=60", "--format=csv"]
    expected = command(*words)[1]
    monkeypatch.setenv("BOARDLAB_CACHE", str(tmp_path / "cache"))
    assert run(program, *words, cwd=tmp_path).stdout == expected
    follow_the_tutorial(program, tmp_path / "empty")
    monkeypatch.setenv("NUMBA_DEBUG_CACHE", "1")
    later = run(program, *words, cwd=tmp_path)
    assert "data loaded" in later.stderr
    assert "data saved" not in later.stderr + later.stdout


PAGES = ["README.md", *(page.relative_to(ROOT).as_posix() for page in sorted(ROOT.glob("docs/**/*.md")))]


def test_every_link_leads_to_a_page_and_a_heading_and_the_index_has_every_page():
    linked = {}
    for page in (ROOT / name for name in (*PAGES, *ROOT.glob("results/*/README.md"))):
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            file = (page.parent / target).resolve() if target else page
            assert file.exists(), (page, target)
            linked.setdefault(page, set()).add(file)
            headings = re.findall(r"(?m)^#+ (.*)", file.read_text("utf-8")) if anchor else []
            anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            assert not anchor or anchor in anchors, (page, target, anchor)
    assert {ROOT / page for page in PAGES[1:]} - linked[ROOT / "README.md"] == set()


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.slow
def test_the_manual_works_as_typed(page, command, folder, monkeypatch):
    """Files are written where a block's first line names them. Cells are cut to a few games."""
    from boardlab import Study
    from boardlab.experiments.analysis.meetings import GENERAL_AGENTS

    change = Study.changed
    monkeypatch.setattr(Study, "changed", lambda study, **changes: change(study, **changes | {"games": 20}))
    monkeypatch.setattr("boardlab.agents.learned.course.MOST_GAMES", 200)
    monkeypatch.setitem(GENERAL_AGENTS["mcts"], "budget", 2)
    monkeypatch.setattr("boardlab.experiments.analysis.diagnosis.survey._MOST_GAMES", 20)
    monkeypatch.setattr("boardlab.experiments.analysis.diagnosis.survey._LEAST_GAMES", 20)
    for language, block in (
        blocks(page) if page not in ("docs/guides/own-game.md", "docs/guides/command-line.md") else ()
    ):  # they run in full
        if name := re.match(r"# (\S+\.(?:py|toml))\n", block):
            (folder / name[1]).write_text(block)
        elif language == "python":
            exec(block, {"__name__": "__main__"})
        elif language == "sh":
            for line in block.replace("\\\n", "").splitlines():
                if line.startswith("boardlab "):
                    code, _, err = command(*shlex.split(line, comments=True)[1:])
                    assert code == 0, (line, err)
