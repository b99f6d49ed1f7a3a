"""The command line. A command's module is imported only when it runs, which keeps start-up short."""

import atexit
import gc
from importlib import import_module
from typing import Any

import click

from omkg.cli.console import command, reporting
from omkg.model.version import VERSION

# By job: each command's module and function in this package, and its line in the help.
JOBS = {
    "Score alignment files": {
        "score": ("score:score", "Score alignments against a reference."),
        "explain": ("explain:explain", "Show the cells behind a score."),
        "sweep": ("peers:sweep", "Score at each confidence threshold."),
        "consensus": ("peers:consensus", "Find the pairs that several systems propose."),
        "agreement": ("peers:agreement", "Show how far systems agree, and what one alone proposes."),
        "sample": ("peers:sample", "Draw a sheet of cells to judge."),
        "convert": ("convert:convert", "Write an alignment in another format."),
    },
    "Make a campaign": {
        "demo": ("demo:demo", "Fill a store from built-in data and show results."),
        "fetch": ("tracks:fetch", "Download a track, or list those that can be had."),
        "check": ("tracks:check", "Check that a submission is valid for a track."),
        "evaluate": ("evaluate:evaluate", "Score results on a track, and store them."),
        "run": ("run:run", "Run matchers on a track under limits, then score and store."),
        "generate": ("run:generate", "Generate a benchmark, scalability or interoperability track."),
        "measure": ("evaluate:measure", "Add measures to a stored campaign."),
        "import table": ("published:import_table", "Add a table of published results."),
        "import survey": ("preferences:import_survey", "Add experts' filled surveys."),
        "import tool": ("run:import_tool", "Register a tool version and its package."),
        "import rdf": ("rdf:import_rdf", "Add RDF, or restore an export."),
    },
    "Host a challenge": {
        "challenge open": ("challenge:open_", "Open a blind campaign for submissions."),
        "challenge invite": ("challenge:invite", "Make each team a secret link."),
        "challenge withdraw": ("challenge:withdraw", "Make a team's link stop working."),
        "challenge list": ("challenge:list_", "Show who sent what, and when."),
        "challenge close": ("challenge:close", "Take no more submissions, and freeze the results."),
        "submit": ("challenge:submit", "Send a submission to a challenge."),
    },
    "Look at results": {
        "list": ("store:list_", "List campaigns, systems, measures, queries and more."),
        "view": ("view:view", "Group, filter and aggregate stored results."),
        "query": ("query:query", "Run a SPARQL query."),
        "compare": ("compare:compare", "Test whether systems differ, gate a version, or diff two files."),
        "effects": ("compare:effects", "Show how much each factor's levels matter."),
        "plot": ("plot:plot", "Draw stored results as SVG, PNG or PDF."),
        "report": ("plot:report", "Write a campaign's results as HTML or LaTeX."),
    },
    "Rank by preferences": {
        "survey": ("preferences:survey", "Write an Excel survey of experts' preferences."),
        "invite": ("serve:invite", "Make links at which experts answer a survey."),
        "weights": ("preferences:weights", "Estimate the weights of criteria from a survey."),
        "rank": ("rank:rank", "Rank a campaign's systems by weighted criteria."),
    },
    "Share": {
        "serve": ("serve:serve", "Serve the store: web pages, SPARQL and linked data."),
        "site": ("site:site", "Write the public pages as files for a static host."),
        "describe": ("site:describe", "Set the text on a campaign's page."),
        "access": ("store:access", "Make something private, or release it."),
        "publish": ("federation:publish", "Send the public graphs to a Graph Store server."),
        "harvest": ("federation:harvest", "Copy another repository's results."),
        "export": ("rdf:export", "Write the graph, or the whole store, to a file."),
    },
    "Look after the store": {
        "init": ("store:init", "Make a store, or set its base IRI, title and licence."),
        "alias": ("store:alias", "Say that several names mean one tool."),
        "remove": ("store:remove", "Remove something, and all that depends on it."),
        "validate": ("rdf:validate", "Check the store or a file against the SHACL shapes."),
    },
}
COMMANDS = {name: command for commands in JOBS.values() for name, command in commands.items()}
GROUPS = {
    "import": "Add published results, surveys, tools or RDF to the store.",
    "challenge": "Take teams' blind submissions, with a live leaderboard.",
}


class _Commands(click.Group):
    """The commands whose names start with this group's."""

    prefix = ""

    def list_commands(self, ctx: click.Context) -> list[str]:
        below = (name.removeprefix(self.prefix) for name in COMMANDS if name.startswith(self.prefix))
        return list(dict.fromkeys(name.split()[0] for name in below))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = self.prefix + cmd_name
        if name in GROUPS:
            group = _Commands(name, help=GROUPS[name])
            group.prefix = f"{name} "
            return group
        if name not in COMMANDS:
            return None
        module, _, function = COMMANDS[name][0].partition(":")
        command.set(found := getattr(import_module(f"omkg.cli.{module}"), function))
        return found

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job, commands in JOBS.items():
            own = [name for name in commands if name.startswith(self.prefix)]
            if own:
                with formatter.section("Commands" if self.prefix else job):
                    formatter.write_dl(
                        [(f"{name.removeprefix(self.prefix):13}", commands[name][1]) for name in own]
                    )


class _Main(_Commands):
    def invoke(self, ctx: click.Context) -> Any:
        # The collections with which Python ends take a tenth of a short command's time.
        atexit.register(gc.freeze)
        with reporting():
            return super().invoke(ctx)


@click.group(cls=_Main, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.option(
    "--store", metavar="DIR", envvar="OMKG_STORE", help="The store's folder.  [default: ./omkg-store]"
)
@click.version_option(VERSION, prog_name="omkg")
@click.pass_context
def main(ctx: click.Context, store: str | None) -> None:
    """Evaluate ontology matching systems into a validated knowledge graph."""
    ctx.obj = store
