"""`nardbot train`: teach a network a game, by self-play or from bgsage."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from bot.engine import Refusal
from bot.i18n.words import parse_variant

if TYPE_CHECKING:
    from bot.computer.selfplay.training import Trainer

CHECKPOINT_GAMES = 10_000


def train(
    game: Annotated[str, typer.Argument(help="A game's name, such as long-nardy.")],
    games: Annotated[int, typer.Option(min=1, help="How many games to play in all.")] = 100_000,
    hidden: Annotated[int, typer.Option(min=64, max=896, help="Units in the wide layer: a multiple of 64.")] = 128,
    seed: Annotated[int, typer.Option(min=0, max=2**32, help="Decides the first weights and all the dice.")] = 1,
    out: Annotated[Path, typer.Option(help="The folder for the weights and the checkpoint.")] = Path("checkpoints"),
    start: Annotated[Path | None, typer.Option("--from", help="Weights of any game to begin with.")] = None,
    taught: Annotated[bool, typer.Option("--taught", help="Learn backgammon from bgsage's chances.")] = False,
) -> None:
    """Train a network on its own games. Run the same command again to resume from its checkpoint."""
    try:
        from bot.computer.selfplay.network import UnusableFile, game_of, load_network, weights_path
        from bot.computer.selfplay.training import Recipe, Trainer

        if taught:
            from bot.computer.selfplay.teaching import TaughtTrainer
    except ModuleNotFoundError as error:
        _fail(f"Training needs the package {error.name}, which is not installed. It may have no build for this host.")

    try:
        recipe = Recipe(parse_variant(game), games, hidden, seed)
        trainer = TaughtTrainer(recipe) if taught else Trainer(recipe)
        if start:
            trainer.start_from(load_network(start, game_of(start)), game_of(start))
    except (Refusal, ValueError, UnusableFile) as error:
        _fail(str(error))
    weights = weights_path(recipe.variant, out)
    checkpoint = weights.with_suffix(trainer.checkpoint_suffix)
    try:
        out.mkdir(parents=True, exist_ok=True)
        if checkpoint.exists():
            trainer.resume(checkpoint)
            typer.echo(f"Resuming after {trainer.games_played:,} games.")
        elif weights.exists():
            _fail(f"{weights} exists and has no checkpoint to resume from. Move it, or choose another --out.")
        _run(trainer, weights, checkpoint)
    except UnusableFile as error:
        _fail(f"{error} Choose another --out to start afresh.")
    except OSError as error:
        _fail(f"Cannot write to {out}: {error.strerror}.")
    except KeyboardInterrupt:
        typer.echo("Stopped. The same command resumes from the last checkpoint.", err=True)
        raise typer.Exit(130) from None
    typer.echo(f"The weights after {trainer.games_played:,} games are in {weights}.")


def _run(trainer: "Trainer", weights: Path, checkpoint: Path) -> None:
    from rich.progress import MofNCompleteColumn, Progress

    from bot.computer.selfplay.network import save_network

    recipe = trainer.recipe
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn()) as progress:
        task = progress.add_task(recipe.variant.title, total=recipe.games, completed=trainer.games_played)
        while True:
            # The first time round, this finds a folder that cannot be written before any work is spent.
            trainer.save_checkpoint(checkpoint)
            save_network(weights, recipe.variant, trainer.network, trainer.games_played)
            if trainer.finished:
                return
            if not progress.console.is_terminal:  # A log file gets lines in place of the moving bar.
                typer.echo(f"{trainer.games_played:,} of {recipe.games:,} games")
            next_checkpoint = trainer.games_played + CHECKPOINT_GAMES
            while not trainer.finished and trainer.games_played < next_checkpoint:
                trainer.train_round()
                progress.update(task, completed=trainer.games_played)


def _fail(message: str) -> NoReturn:
    typer.echo(message, err=True)
    raise typer.Exit(1)
