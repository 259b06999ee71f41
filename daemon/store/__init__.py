"""The store keeps everything that must outlast a restart, in SQLite or PostgreSQL.

`ops` carries out each of the core's requests once, in SQL that both databases run. `drivers`
supplies the connections, and `Store`, `Reader` and `SyncStore` put the two together.
"""

from daemon.store.errors import Deposed, StoreUnavailable
from daemon.store.store import (
    Reader,
    Store,
    open_reader,
    open_store,
    refuse_stray_url,
    store_url,
    stored_settings,
)
from daemon.store.sync import SyncStore

__all__ = [
    "Deposed",
    "Reader",
    "Store",
    "StoreUnavailable",
    "SyncStore",
    "open_reader",
    "open_store",
    "refuse_stray_url",
    "store_url",
    "stored_settings",
]
