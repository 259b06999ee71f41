package kitqueue.venue;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** What a player is owed once they no longer hold a kit. */
public final class Stash {
  /** Whether they were taken to an arena, and must be brought back. */
  public boolean away;

  /** Where they stood before that. Null in a file of version 0.1.0. */
  public Spot origin;

  /** Items from the cursor or a crafting grid, for which their inventory had no room. */
  public List<Loadout> overflow = new ArrayList<>();

  /** Null once it has been given back. The fields below count only until then. */
  public Loadout loadout;

  public String mode;
  public boolean mayFly;
  public boolean flying;
  public double health;
  public int food;
  public float saturation;
  public int level;
  public float experience;

  /** These two are null unless a kit has changed them. */
  public Integer hitDelayTicks;

  public Double attackSpeed;

  boolean isEmpty() {
    return !away && loadout == null && overflow.isEmpty();
  }

  void check() {
    overflow.forEach(Loadout::check);
    if (loadout != null) {
      loadout.check();
      Objects.requireNonNull(mode, "it has no mode");
    }
  }
}
