"""What the queue feature asks of the store."""

from daemon.core.model.storage import Op


class RememberLadders(Op[dict[str, str]], frozen=True):
    """Gives each kit's own key to a type, unless another has it. Answers with all that do."""

    ladders: dict[str, str]
