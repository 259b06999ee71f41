package kitqueue.venue.setup;

import java.util.Optional;
import kitqueue.venue.Loadout;
import kitqueue.venue.Spot;

/** The player who types a step. */
public interface Operator {
  Spot position();

  boolean isInMatch();

  Optional<String> editedKit();

  /** Puts their own things aside, and gives them the kit as it was saved, if it ever was. */
  void beginEditing(String kit, Optional<Loadout> saved);

  /** Returns what they carry now. */
  Loadout loadout();

  /** Gives them their own things back. */
  void stopEditing();
}
