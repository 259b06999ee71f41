package kitqueue.client;

import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/** What a {@link Bridge} asks of the game server. Every call is on the main thread. */
public interface Platform {
  /** Registers commands and permissions: at the start, on connecting, and after each reload. */
  void setup(Setup setup);

  /** What the server can host. This is asked every two seconds. */
  ServerStatus status();

  /**
   * What the server knows of a player. This is asked when they join, before each of their commands,
   * and every two seconds.
   */
  PlayerInfo describe(UUID player);

  /**
   * Whether the player has a permission. Unless {@code everyoneByDefault}, its default is operators
   * only.
   */
  boolean hasPermission(UUID player, String node, boolean everyoneByDefault);

  /** Asks the proxy to move a player to another server. */
  void transfer(UUID player, String server);

  /**
   * Finds or builds a place for a match; most servers answer with a {@link Referee}. The stage may
   * complete on any thread. If it fails, the daemon hears the exception's message, and avoids this
   * server for a while unless that is an {@link UnfitException}.
   */
  CompletionStage<Fight> host(Match match);

  /** Runs a line as the console. If it is present, the server may be given rewards to run. */
  default Optional<Consumer<String>> console() {
    return Optional.empty();
  }

  /** The server's money. If it is present, players here can change money into coins and back. */
  default Optional<Economy> economy() {
    return Optional.empty();
  }

  /** The match's players have been taken in. */
  default void matchStarted(Match match) {}

  /** A match that had started is over, however that came about, and its players are released. */
  default void matchEnded(Match match) {}
}
