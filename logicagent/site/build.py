"""Write the site: the static files, the runtime, this package, and the opening views."""

import json
import shutil
from collections.abc import Sequence
from importlib import import_module
from inspect import signature
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from logicagent.errors import InputError
from logicagent.render.html import TEMPLATES
from logicagent.site import jobs, opening, runtime, sheet

MANIFEST = "logicagent-site.json"  # which also marks a folder as a site of ours


def build(folder: Path, sheets: Sequence[jobs.Json] = ()) -> int:
    """Returns the site's size in bytes. An earlier site's files are replaced once all the new ones
    are ready. Others that stand beside them, such as .git, are left alone."""
    folder = folder.resolve()
    try:
        earlier = _earlier_files(folder)
        beside = folder if folder.exists() else folder.parent  # on the same disk
        with TemporaryDirectory(prefix=".logicagent-", dir=beside) as scratch:
            made = _write(Path(scratch), sheets)
            folder.mkdir(exist_ok=True)
            for path in made:
                path.replace(folder / path.name)
        names = {path.name for path in made}
        for path in list(folder.iterdir()):
            if path.name in earlier - names:
                path.unlink()
        return sum((folder / name).stat().st_size for name in names)
    except OSError as error:
        raise InputError(f"cannot write the site: {error.strerror}", str(folder)) from None


def _earlier_files(folder: Path) -> set[str]:
    if not folder.exists() or all(path.name.startswith(".") for path in folder.iterdir()):
        return set()
    try:
        return set(json.loads((folder / MANIFEST).read_bytes())["sizes"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        cause = "this folder is neither empty nor a logicagent site; choose another"
        raise InputError(cause, str(folder)) from None


def _write(folder: Path, sheets: Sequence[jobs.Json]) -> list[Path]:
    runtime.fetch(folder)
    for path in TEMPLATES / "theme.css", *Path(__file__).with_name("static").iterdir():
        shutil.copyfile(path, folder / path.name)
    _pack(folder / "logicagent.zip")
    files = sorted(folder.iterdir())
    manifest = _manifest(sheets) | {"sizes": {path.name: path.stat().st_size for path in files}}
    (folder / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")
    return [folder / MANIFEST, *files]


def _pack(destination: Path) -> None:
    """This package as it installs. In a checkout, kb/ and worlds/ lie beside it. The example of an
    assignment is left out, as a teacher's may have kept some of its keys."""
    packages = "logicagent", "logicagent.kb", "logicagent.worlds"
    files = {}
    for package in packages:
        root = Path(import_module(package).__path__[0])
        for path in root.rglob("*.*"):
            if path.is_file() and not {"__pycache__", "static"} & {*path.relative_to(root).parts}:
                files[f"{package.replace('.', '/')}/{path.relative_to(root).as_posix()}"] = path
    with ZipFile(destination, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name in sorted(name for name in files if not name.endswith(".toml")):
            archive.write(files[name], name)


def _manifest(sheets: Sequence[jobs.Json]) -> dict[str, Any]:
    """What the page needs to show something before Python has loaded."""
    reads = {name: list(signature(jobs.job(name)).parameters) for name in jobs.JOBS}
    requests = ([name, [opening.FIELDS[key] for key in reads[name]]] for name in opening.JOBS)
    return {
        "places": opening.PLACES | ({"sheet": sheet.fields(sheets)} if sheets else {}),
        "sheets": sheets,
        "rules": opening.proof_rules(),
        "examples": opening.EXAMPLES,
        "reads": reads,
        "ready": [[sent, json.loads(jobs.answer(json.dumps(sent)))] for sent in requests],
    }
