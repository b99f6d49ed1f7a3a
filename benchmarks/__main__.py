"""python -m benchmarks [NAME...]: run the named benchmarks, or all, and print a Markdown table."""

import argparse
import compileall
from importlib import import_module

from benchmarks.harness import ROOT, Unavailable


def main() -> None:
    found = sorted(
        path.stem for path in (ROOT / "benchmarks").glob("*.py") if "\ndef run(" in path.read_text()
    )
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Time omkg beside its peers.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(found)}")
    names = parser.parse_args().names or found
    if strange := set(names) - set(found):
        parser.error(f"no benchmark is named {min(strange)}")
    # An installed package is compiled, and imports take two to three times as long without that.
    compileall.compile_dir(ROOT / "omkg", quiet=1)
    print("| Work | omkg | Peer | Ratio | Target | Met |\n| --- | --- | --- | ---: | --- | --- |")
    for name in names:
        try:
            for result in import_module(f"benchmarks.{name}").run():
                ratio = "" if result.ratio is None else f"{result.ratio:.1f}x"
                met = {True: "yes", False: "**no**", None: ""}[result.met]
                print(
                    f"| {result.work} | {result.omkg} | {result.peer} | {ratio} | {result.target} | {met} |",
                    flush=True,
                )
        except Unavailable as reason:
            print(f"| {name} | not run: {reason} | | | | |", flush=True)


if __name__ == "__main__":
    main()
