from argparse import ArgumentParser, Namespace
from datetime import date
from pathlib import Path

from classifiers.commands.options import report
from classifiers.engine import Engine
from classifiers.terminology import CDC, Release, download_release, import_release, list_releases

FISCAL_YEAR_OPENS = 10


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    importing = actions.add_parser("import", help="import CDC's and CMS's files, or a national list (CSV, XLSX, ClaML)")
    importing.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    importing.add_argument("--name", help="what to call a national list; default: its file's name")
    importing.add_argument("--language", metavar="L", help="that of its titles (en, es, fr, zh); default: recognised")
    downloading = actions.add_parser("download", help="download a fiscal year's ICD-10-CM from CDC and import it")
    today = date.today()
    downloading.add_argument("--year", type=int, default=today.year + (today.month >= FISCAL_YEAR_OPENS))
    downloading.add_argument("--base-url", default=CDC, help="a mirror of CDC's folder")
    actions.add_parser("list", help="list the installed releases")


def run(options: Namespace) -> None:
    if options.action == "list":
        releases = list_releases()
    else:
        report("Importing")
        if options.action == "import":
            releases = import_release(options.paths, options.name, options.language)
        else:
            releases = download_release(options.year, options.base_url)
        report("Indexing the wordings")
        for name in {release.name for release in releases}:
            Engine.default(name)
    print("\n".join(map(_line, releases)))


def _line(release: Release) -> str:
    origin = "built in" if release.built_in else "imported"
    return f"{release.name:<12} {release.release:<8} {origin:<9} {', '.join(release.parts)}"
