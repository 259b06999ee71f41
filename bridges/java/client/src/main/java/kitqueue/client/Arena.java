package kitqueue.client;

import java.util.UUID;

/** The place where a {@link Referee} holds a match. Every call is on the main thread. */
public interface Arena {
  /** Whether it was cloned for this match. */
  boolean cloned();

  /** Undoes what the last round did to the place. Called between rounds. */
  void reset();

  /**
   * Whether the place is ready. The countdown waits until it is, since a reset may take several
   * ticks.
   */
  default boolean isReady() {
    return true;
  }

  /** Puts a player at their side's spawn, healed and with the kit. Called before each round. */
  void enter(UUID player, int side);

  /** Makes a beaten player a spectator until the next round. */
  void bench(UUID player);

  /** The player's health, from 0 to 1. */
  double health(UUID player);

  /** Gives a player their own things back, in the lobby. They may be logging out. */
  void leave(UUID player);

  /** Frees the place. Nobody is in it any more, and it will not be used again. */
  void close();
}
