"""A small project in each language, and a command that changes it, for the suites that disturb a run."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
TINY = HERE.parent.parent / "examples" / "tiny"


@dataclass
class Scene:
    extension: str
    text: bytes
    steps: list


FIRRTL = b"""FIRRTL version 4.0.0
circuit A :
  public module A :
    input a : UInt<8>
    output b : UInt<100>
    node n = add(UInt<90>(0h2ffffffffffffffffffff), UInt<8>(1)) ; wide
    connect b, xor(n, a)
"""

MLIR = b"""func.func @f(%a: i32) -> i32 {
  %one = arith.constant 1 : i32
  %two = arith.addi %one, %one : i32
  %sum = arith.addi %a, %two : i32
  return %sum : i32
}
"""

RULE = ["--rule", "f($A)", "longer($A + 1)"]

SCENES = {
    "javascript": Scene(
        "js",
        b"// note\nexport function g(a) {\n  const b = 1 + 2;\n  return f(a * b, 0xffn) + f(/x/u);\n}\n",
        [*RULE, "--pass", "javascript.optimize"],
    ),
    "typescript": Scene("ts", b"enum E { A }\nlet a: Array<E> = f(<T>(x: T) => x);\n", RULE),
    "python": Scene(
        "py",
        b"# coding: latin-1\ndef g(\xe8):\n    return f('\xe9%s' % (\xe8,)) + f(0xfffffffffffffffff)\n",
        [*RULE, "--pass", "python.percent-to-fstring"],
    ),
    "firrtl": Scene("fir", FIRRTL, ["--pass", "firrtl.fold-constants"]),
    "mlir": Scene(
        "mlir",
        MLIR,
        [
            "--rule",
            "arith.addi $A, $A : $T",
            "arith.muli $A, $A : $T",
            "--pass",
            "mlir.canonicalize",
        ],
    ),
    "json": Scene(
        "json",
        b'{"type": "A", "items": [1, {"type": "B", "name": "x"}]}\n',
        ["--language", "json", "--rule", '{"type": "B", $$$X}', '{"type": "Longer", $$$X}'],
    ),
    "grammar": Scene(
        "tiny",
        b"fn main() {\n  print f(2) * 3; # note\n}\n",
        ["--language", str(TINY / "grammar.lua"), *RULE],
    ),
}


def lay_out(folder, scene, count):
    """Makes `folder` afresh: a repository with `count` plain files, one that git ignores, one that
    has a second name, and one behind a symbolic link. Returns the command to run there."""
    shutil.rmtree(folder, ignore_errors=True)
    for each in ("src", ".git/objects", ".git/refs"):
        (folder / each).mkdir(parents=True)
    (folder / ".git/HEAD").write_text("ref: refs/heads/main\n")
    (folder / ".gitignore").write_text("ignored.*\n")
    for name in (*range(count), "ignored", "linked", "../target"):
        (folder / "src" / f"{name}.{scene.extension}").write_bytes(scene.text)
    os.link(folder / f"src/linked.{scene.extension}", folder / "second-name")
    link = f"link.{scene.extension}"
    os.symlink(f"target.{scene.extension}", folder / link)
    return [*scene.steps, "--script", str(HERE / "scenes.lua"), "src", link]


def contents(folder):
    """Each file's bytes, or where it points, by its path."""
    paths = (Path(top, name) for top, _, names in os.walk(folder) for name in names)
    return {
        str(path.relative_to(folder)): os.readlink(path) if path.is_symlink() else path.read_bytes()
        for path in paths
    }


def run(folder, arguments, **environment):
    """A run that hangs ends with status 124."""
    variables = (f"{name}={value}" for name, value in environment.items())
    return subprocess.run(
        ["timeout", "60", "env", *variables, os.environ["IRHOST"], *arguments],
        cwd=folder,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
