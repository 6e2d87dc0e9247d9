"""The manual's examples run and print what it shows, and its links lead somewhere.

A page's fenced blocks are followed in order, in one scratch folder:

- `sh`, `python` and `js` blocks run. Python blocks share their variables.
- A `text` block is the output of the block before it. `…` stands for anything.
- A block after "Save this as `NAME`" or "Add this to the end of `NAME`" goes into that file.
- A block under `<!-- part of: GAME -->` is an excerpt of that built-in rule file.
- A block under `<!-- not run: REASON -->` is left out. Any other block is an error.
"""

import contextlib
import io
import re
import shlex
import shutil
import subprocess
import tomllib
from pathlib import Path
from typing import NamedTuple

import pawdoku
import pytest

ROOT = Path(__file__).parents[1]
PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.S | re.M)
# Looks on a terminal, which the outputs in the manual do not have.
STYLE_VARIABLES = ("FORCE_COLOR", "TTY_COMPATIBLE")


class Block(NamedTuple):
    line: int
    lead: str
    """The paragraph or comment before it, on one line."""
    language: str
    code: str


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks_of(text):
    for found in FENCE.finditer(text):
        before = text[: found.start()]
        lead = " ".join(before.rstrip().rpartition("\n\n")[2].split())
        yield Block(before.count("\n") + 1, lead, *found.groups())


def shows(shown, printed):
    def tidy(text):
        return "\n".join(line.rstrip() for line in text.strip("\n").splitlines())

    pattern = ".*".join(map(re.escape, re.split(r"\n?…\n?", tidy(shown))))
    return re.fullmatch(pattern, tidy(printed), re.S) is not None


def is_part(part, whole):
    """Lists of tables, such as the rules, may leave some out."""
    if isinstance(part, dict):
        return all(key in whole and is_part(value, whole[key]) for key, value in part.items())
    if isinstance(part, list) and isinstance(part[0], dict):
        return all(table in whole for table in part)
    return part == whole


class Reader:
    """Does what a page says, in the current folder."""

    def __init__(self, cli):
        self.cli, self.variables, self.printed = cli, {}, None

    def follow(self, text):
        for block in blocks_of(text):
            try:
                self.take(block)
            except Exception as error:
                error.add_note(f"in the block at line {block.line}")
                raise

    def take(self, block):
        printed, self.printed = self.printed, None
        if re.search(r"<!-- not run: \w.* -->$", block.lead):
            return
        if game := re.search(r"<!-- part of: (\S+) -->$", block.lead):
            whole = tomllib.loads(pawdoku.Rules.load(game[1]).source)
            assert is_part(tomllib.loads(block.code), whole), f"{game[1]} has changed"
        elif file := re.search(r"([Ss]ave this as|Add this to the end of) `([^`]+)`", block.lead):
            Path(file[2]).parent.mkdir(exist_ok=True)
            with Path(file[2]).open("a" if "Add" in file[1] else "w", encoding="utf-8") as stream:
                stream.write(block.code)
        elif block.language == "text":
            assert printed is not None, "this output follows no example"
            assert shows(block.code, printed), f"the example prints:\n{printed}"
        else:
            runners = {"sh": self.shell, "python": self.python, "js": self.node}
            assert block.language in runners, "say how this block is tested, or why it is not"
            self.printed = runners[block.language](block.code)

    def shell(self, code):
        printed = ""
        for line in code.replace("\\\n", "").splitlines():
            program, *arguments = shlex.split(line, comments=True)
            assert program == "pawdoku", "only pawdoku's commands can be run"
            if arguments[-2:-1] == [">"]:
                Path(arguments[-1]).write_text(self.cli(*arguments[:-2]).stdout, encoding="utf-8")
            else:
                done = self.cli(*arguments)
                printed += done.stdout + done.stderr
        return printed

    def python(self, code):
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(code, self.variables)
        return printed.getvalue()

    def node(self, code):
        if not shutil.which("node"):
            pytest.skip("node is not on the path")
        Path("main.mjs").write_text(code, encoding="utf-8")
        done = subprocess.run(["node", "main.mjs"], capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout


@pytest.fixture
def reader(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    for name in STYLE_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    return Reader(cli)


def test_the_tutorial_ends_in_a_pack(reader):
    reader.follow(text_of("docs/tutorial.md"))
    assert pawdoku.verify("garden-pack").levels == 35


def test_the_daily_tutorial_ends_in_a_page_with_its_art(reader):
    reader.follow(text_of("docs/tutorial-daily.md"))
    verified = pawdoku.verify("harbour")
    assert verified and verified.levels == 56
    icons = pawdoku.Rules.load("harbour.toml").to_dict()["icons"]
    page = Path("harbour/play.html").read_text(encoding="utf-8")
    for name in ("boat", "buoy"):
        assert icons[name].startswith("data:image/svg") and icons[name] in page


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "tutorial" not in page and FENCE.search(text_of(page))]
)
def test_the_examples_run_and_print_what_is_shown(reader, page):
    reader.follow(text_of(page))


@pytest.mark.parametrize(
    ("page", "complaint"),
    [
        ("```python\nprint(1)\nprint(2)\n```\n\n```text\n1\n```", "the example prints"),
        ("```python\nprint(1)\n```\n\n```text\n…\n2\n```", "the example prints"),
        ("```text\n1\n```", "follows no example"),
        ("```sh\npawdoku generate pets --no-such-flag\n```", "no-such-flag"),
        ("```swift\nlet a = 1\n```", "how this block is tested"),
        ("<!-- part of: pets -->\n```toml\nmax_givens = 3\n```", "pets has changed"),
    ],
)
def test_a_stale_example_fails(reader, page, complaint):
    with pytest.raises(AssertionError, match=complaint):
        reader.follow(page)


def anchors_of(path):
    """As GitHub names them."""
    prose = FENCE.sub("", path.read_text(encoding="utf-8"))
    headings = re.findall(r"^#+ (.*)", prose, re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    prose = re.sub(r"`[^`]*`", "", FENCE.sub("", text_of(page)))
    links = re.findall(r'(?:\]\(|<img src=")([^)"]+)', prose)
    return [link for link in links if "://" not in link]


@pytest.mark.parametrize("page", PAGES)
def test_every_link_resolves(page):
    def resolves(link):
        name, _, anchor = link.partition("#")
        path = (ROOT / page).parent / name if name else ROOT / page
        return path.is_file() and (not anchor or anchor in anchors_of(path))

    assert [link for link in links_of(page) if not resolves(link)] == []


def test_the_readme_lists_every_page():
    assert set(PAGES) - set(links_of("README.md")) == {"README.md"}
