"""Makes a named token. The core has no secure randomness, and is only ever given the hash."""

from daemon.core.features.staff.actions import AddStaff, Enrol, NewToken
from daemon.web.access import new_named_token, stored_digest
from daemon.web.backend import Call


async def add_staff(call: Call, args: AddStaff) -> NewToken:
    token = new_named_token()
    done = await call.act(Enrol(args.name, args.role, stored_digest(token)))
    return NewToken(token, message=f"{done.message}\n{token}")
