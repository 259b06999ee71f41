"""`kitqueue run` starts the daemon, and `kitqueue dashboard` says where a browser finds it."""

from typing import Annotated

import typer

from daemon.cli.options import ConfigOption

app = typer.Typer()


@app.command(rich_help_panel="Run")
def run(
    config: ConfigOption = None,
    attached: Annotated[
        str | None,
        typer.Option(
            metavar="SERVER",
            help="Run as the child of the game server with this name, as the plugin's own daemon "
            "does: log JSON, open a loopback port for it, and stop when standard input closes.",
        ),
    ] = None,
) -> None:
    """Serve game servers, the dashboard and the API.

    Needs no set-up: it listens on loopback, and keeps its database and generated secrets in
    `data/`. Ctrl-C or SIGTERM stops it with nothing lost. SIGHUP reloads the files.

    Example: `kitqueue run --config /etc/kitqueue/config.yml`
    """
    if attached:
        # This comes before the slow imports, since the parent may end during them.
        from daemon.service.attachment import end_with_parent

        end_with_parent()

    from daemon.config import load_settings
    from daemon.service import main
    from daemon.web.server import serve

    main.run(load_settings(config), serve, attached)


@app.command(rich_help_panel="Run")
def dashboard(config: ConfigOption = None) -> None:
    """Show the running daemon's dashboard address, and where the token to log in with is.

    Example: `kitqueue dashboard`
    """
    from yarl import URL

    from daemon.cli.remote import Remote
    from daemon.service.listeners import is_loopback

    remote = Remote.find(config)
    remote.get(object, "status")  # An address is of no use unless a daemon answers there.
    print(f"The dashboard is at {remote.url}")
    # The token itself is never shown, because owners paste their consoles in public.
    source = "KITQUEUE_TOKEN" if isinstance(remote.token, str) else remote.token
    print(f"Log in with the text of {source}")
    if is_loopback(URL(remote.url).host or ""):
        print("From another machine, use an SSH tunnel. Or, with http.host set to 0.0.0.0 and an")
        print("HTTPS proxy in front, use this machine's public address.")
