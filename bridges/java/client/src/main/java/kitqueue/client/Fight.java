package kitqueue.client;

import java.util.UUID;

/**
 * Runs one match, and reports through its {@link Match}. {@link Referee} is the built-in one; a
 * plugin with fights of its own implements this. Every call is on the main thread.
 */
public interface Fight {
  /** Whether an arena had to be cloned. If not, the daemon holds the start back a moment. */
  default boolean cloned() {
    return false;
  }

  /** Everyone has arrived: take {@link Match#players()} in. */
  void start();

  /** Called each game tick, from the start to the end. */
  default void tick() {}

  /**
   * A player is logging out, has forfeited, or was gone at the start. {@link #release} follows if
   * they are here.
   */
  void quit(UUID player);

  /** Gives a player their own things back, in the lobby. Called once for each who was taken in. */
  void release(UUID player);

  /** Frees the arena. Called once, last, however the match ended and even if it never started. */
  void close();
}
