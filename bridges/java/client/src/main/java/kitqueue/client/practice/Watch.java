package kitqueue.client.practice;

import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;
import kitqueue.client.PlayerState;

/** Asks one practice plugin who is busy. A player whom it cannot answer for counts as busy. */
public final class Watch {
  private final String title;
  private final Function<Object, PlayerState> states;
  private final Logger log;
  private boolean hasFailed;

  Watch(String title, Function<Object, PlayerState> states, Logger log) {
    this.title = title;
    this.states = states;
    this.log = log;
  }

  /**
   * In a version where kitqueue cannot tell who is fighting, everyone counts as busy, unless the
   * owner has {@code vouchedFor} that version.
   */
  public static Watch of(
      KnownPlugin known,
      Object plugin,
      Internals in,
      String title,
      boolean vouchedFor,
      Logger log) {
    try {
      return new Watch(title, known.occupancy(plugin, in)::stateOf, log);
    } catch (RuntimeException e) {
      String problem =
          "kitqueue cannot tell who is fighting in " + title + " (" + e.getMessage() + "), so ";
      if (vouchedFor) {
        log.warning(problem + "its fighters may be matched.");
        return new Watch(title, player -> PlayerState.AVAILABLE, log);
      }
      log.severe(
          problem
              + "nobody on this server can queue. To allow it anyway, add its version to practice.try-versions in kitqueue's config.yml.");
      return new Watch(title, player -> PlayerState.CLAIMED, log);
    }
  }

  /** This is asked every tick, so only the first failure is logged. */
  public PlayerState stateOf(Object player) {
    try {
      return states.apply(player);
    } catch (RuntimeException e) {
      if (!hasFailed) {
        hasFailed = true;
        log.log(
            Level.WARNING,
            title + " cannot tell whether a player is busy, so they count as busy",
            e);
      }
      return PlayerState.CLAIMED;
    }
  }
}
