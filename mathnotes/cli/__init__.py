"""The `mathnotes` command. Each subcommand imports what it needs when it runs, so `--help` is instant."""

import io
import sys
from pathlib import Path

import click

from mathnotes.arguments import MAX_SEED
from mathnotes.cli.parsing import POLICY_FORMS, Count, join_arms

seed_option = click.option(
    "--seed", type=Count(0, MAX_SEED), default=0, show_default=True, help="Random seed."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the numbers as JSON.")
out_option = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write the figures (SVG, PNG) and tables (CSV) into this folder.",
)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mathnotes")
def commands() -> None:
    """Run the experiments behind the notes, or your own."""


@commands.command()
@click.argument("notes", nargs=-1, metavar="[NOTE]...")
@seed_option
@out_option
@json_option
def run(notes: tuple[str, ...], seed: int, out: Path | None, as_json: bool) -> None:
    """Print the tables of each NOTE, or of all notes.

    A NOTE may also be the path of a plain script. With --out, each note gets a folder of its own name.
    """
    from mathnotes.cli import site

    site.run(notes, seed, out, as_json)


@commands.command()
@click.option("--arms", required=True, multiple=True, help="True means, as 0.2,0.5 or 0.2/0.5 or 0.2 0.5.")
@click.option("--policy", "policies", multiple=True, help=f"One of {POLICY_FORMS}. May be repeated.")
@click.option("--gaussian", is_flag=True, help="Rewards are normal with unit variance, not 0 or 1.")
@click.option("--horizon", type=Count(1, 10**9), default=20_000, show_default=True, help="Pulls in a run.")
@click.option("--runs", type=Count(1, 10**7), default=200, show_default=True, help="Independent runs.")
@seed_option
@out_option
@json_option
def bandit(
    arms: tuple[str, ...],
    policies: tuple[str, ...],
    gaussian: bool,
    horizon: int,
    runs: int,
    seed: int,
    out: Path | None,
    as_json: bool,
) -> None:
    """Compare policies on your own arms. Without --policy, those of the UCB note."""
    from mathnotes.cli.bandit import compare

    compare(" ".join(arms), policies, gaussian, horizon, runs, seed, out, as_json)


@commands.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Start a site of your own in DIR."""
    from mathnotes.cli import start

    start.init(folder)


@commands.command()
@click.argument("slug")
def new(slug: str) -> None:
    """Start a note and its experiment in this site."""
    from mathnotes.cli import start

    start.new(slug)


@commands.command("import")
@click.argument(
    "paths", nargs=-1, required=True, metavar="FILE...", type=click.Path(exists=True, path_type=Path)
)
@click.option(
    "--script", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="The note's script."
)
def bring(paths: tuple[Path, ...], script: Path | None) -> None:
    """Bring in a pasted text, a Markdown note, a notebook, or a folder of them."""
    from mathnotes.cli import site

    site.bring(paths, script)


@commands.command()
@click.argument("notes", nargs=-1, metavar="[NOTE]...")
@click.option("--seeds", type=Count(0, 1_000), default=5, show_default=True, help="Other seeds to try.")
@click.option("--fix", is_flag=True, help="Make each typed number live that has one convincing match.")
def check(notes: tuple[str, ...], seeds: int, fix: bool) -> None:
    """Try each claim under other seeds, and list typed numbers and what else deserves a look."""
    from mathnotes.cli import site

    site.check(notes, seeds, fix=fix)


@commands.command()
@click.argument("notes", nargs=-1, required=True, metavar="NOTE...")
def freeze(notes: tuple[str, ...]) -> None:
    """Compute the result of a note or lab that has `freeze: true`, and store it in frozen/."""
    from mathnotes.cli import site

    site.freeze(notes)


def main() -> None:
    """Run the command. Bad input ends in one line on stderr."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a cp949 console lacks some punctuation
    try:
        commands(join_arms(sys.argv[1:]), prog_name="mathnotes", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.ClickException as error:
        fail(error.format_message(), error.exit_code)
    except click.Abort:
        fail("interrupted", 130)
    except ModuleNotFoundError as error:
        fail(f"this command needs {error.name}; install mathnotes with its extra [site]", 2)
    except (ValueError, OSError) as error:
        fail(str(error), 2)


def fail(message: str, status: int) -> None:
    click.echo(f"mathnotes: {message}", err=True)
    sys.exit(status)
