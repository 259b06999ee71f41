package kitqueue.venue;

import java.util.Objects;

/** What a player is owed once they no longer hold a kit. */
public final class Stash {
  /** Whether they were taken to an arena, and must be brought back. */
  public boolean away;

  /** Null once it has been given back, as is all that follows it. */
  public Loadout loadout;

  public String mode;
  public boolean mayFly;
  public double health;
  public int food;
  public float saturation;
  public int level;
  public float experience;

  void check() {
    if (loadout != null) {
      loadout.check();
      Objects.requireNonNull(mode, "it has no mode");
    }
  }
}
