"""Records which queue type owns each kit's main ratings, so that editing the types never moves
them.

The first rated type that a kit ever has takes them, for good. Otherwise adding, removing or
reordering types would hand one type's ratings to another.
"""

from daemon.core.features.queue.requests import RememberLadders
from daemon.core.model.signals import Reconfigured
from daemon.core.state.env import Env


def remember_ladders(env: Env) -> None:
    settings = env.settings

    def stored(ladders: dict[str, str]) -> None:
        # Another realm may have been first, with another type.
        if settings.adopt_ladders(ladders):
            env.events.emit(Reconfigured())

    if unstored := settings.ladders.keys() - settings.stored_ladders.keys():
        op = RememberLadders({kit: settings.ladders[kit] for kit in sorted(unstored)})
        env.store.ask(op, stored, failed=env.store.later(lambda: remember_ladders(env)))
