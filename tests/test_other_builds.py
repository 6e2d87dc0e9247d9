"""The engine in other people's builds: every way to load it, a bundler, and strict TypeScript."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pawdoku
import pytest
from playwright.sync_api import expect

README = (Path(__file__).parents[1] / "README.md").read_text(encoding="utf-8")
GAME = re.search(r"```js\n(.*?)```", README, re.S)[1]
POLICY = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'"


@pytest.fixture
def run(tmp_path):
    """Runs a program in the engine's folder, on the files that it is given."""
    pawdoku.write_engine(tmp_path)

    def run_program(command, **files):
        program, *arguments = command.split()
        if not shutil.which(program):
            pytest.skip(f"{program} is not on the path")
        for name, text in files.items():
            (tmp_path / name.replace("_", ".")).write_text(text, encoding="utf-8")
        done = subprocess.run([program, *arguments], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run_program


def test_load_takes_every_form_of_the_module(run):
    script = """
        import { load } from "./pawdoku.mjs"; import fs from "node:fs";
        const url = new URL("pawdoku.wasm", import.meta.url), bytes = fs.readFileSync(url);
        const sources = [undefined, "pawdoku.wasm", url, url.href, bytes, new Uint8Array(bytes).buffer,
          new WebAssembly.Module(bytes), new Response(bytes), Promise.resolve(new Response(bytes)),
          `data:application/wasm;base64,${bytes.toString("base64")}`, new Response("", { status: 404 })];
        const started = sources.map((one) => load(one).then((it) => it.version, (it) => it.message));
        console.log(JSON.stringify(await Promise.all(started)));"""
    *versions, failure = json.loads(run("node main.mjs", main_mjs=script))
    assert versions == [pawdoku.__version__] * 10 and "404" in failure


def test_the_readmes_game_writes_what_each_hint_says(run):
    head, rest = GAME.split("const game", 1)
    rounds = f"""{head} const written = new Set(); console.log = () => {{}};
        for (let seed = 1; seed <= 40; seed++) {{
          const game {rest.replace("seed: 1", "seed").replace('"easy"', '"hard"')}
          if (board[hint.cell] !== level.solution[hint.cell].replace(".", "x")) throw Error(seed);
          written.add(board[hint.cell]);
        }}
        process.stdout.write([...written].sort().join(""));"""
    assert run("node main.mjs", main_mjs=rounds) == "DHx"


@pytest.mark.parametrize("libraries", ["es2022", "es2022,dom"])
def test_the_readmes_game_is_strict_typescript_with_or_without_the_dom(run, libraries):
    more = """
        const noted = game.hint(level.puzzle, board, { ruled_out: [[0, "dog"]] });
        if (noted.kind === "rule_out") console.log(noted.cell + noted.entity.length);
        // @ts-expect-error: a solved board has no cell.
        board[hint.cell] = "D";
    """
    if "dom" in libraries:
        more += "await load(fetch(''));  await load(new WebAssembly.Module(new Uint8Array()));"
    else:
        more += "declare const console: { log(...values: unknown[]): void };"
    options = f"--strict --noEmit --target es2022 --module node16 --lib {libraries}"
    assert run(f"tsc {options} game.mts", game_mts=GAME + more) == ""


def test_a_bundle_runs_in_a_browser_under_the_policy_of_the_docs(run, browser, tmp_path):
    game = GAME.replace("load()", "load(module)") + "document.title = hint.text;"
    source = f'import module from "./pawdoku.wasm";\n{game}'
    run(
        "esbuild game.ts --bundle --minify --format=esm --loader:.wasm=file --outdir=site",
        game_ts=source,
    )
    (tmp_path / "site" / "index.html").write_text('<script type="module" src="game.js"></script>')
    page = browser.new_page()
    page.route(
        "**/*",
        lambda route: route.fulfill(
            path=tmp_path / "site" / route.request.url.rsplit("/")[-1],
            headers={"Content-Security-Policy": POLICY},
        ),
    )
    page.goto("http://localhost/index.html")
    puzzle = pawdoku.generate("pets", 1, tier="easy", seed=1)["puzzle"][0]
    expect(page).to_have_title(pawdoku.Puzzle("pets", puzzle).hint().text, timeout=60_000)
    page.close()
