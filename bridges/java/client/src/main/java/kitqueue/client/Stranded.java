package kitqueue.client;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * Looks after players whose match is over, but whose result the daemon has not acknowledged.
 *
 * <p>Normally the daemon announces the result and sends fighters back to a lobby. While it is down,
 * this class does both. A player is listed from the end of their match rather than from the start
 * of the outage, because a dead daemon can take several heartbeats to be noticed.
 */
final class Stranded {
  /** A proxy does not say when a transfer has failed, so it is asked again. */
  private static final long RETRY_MILLIS = 5000;

  private final Context context;
  private final Roster roster;
  private final BridgeConfig config;
  private final Map<UUID, Stay> stays = new LinkedHashMap<>();

  Stranded(Context context, Roster roster, BridgeConfig config) {
    this.context = context;
    this.roster = roster;
    this.config = config;
  }

  /** Lists a player who has left a match that they fought in. */
  void afterFight(Match match, UUID player) {
    stays.put(player, new Stay(match, outcomeOf(match), context.now()));
  }

  /**
   * Lists the players of a match that an outage stopped before its start. They wait a little before
   * they are sent home, since a daemon that is only restarting puts them back in their queues.
   */
  void beforeFight(Match match) {
    for (List<UUID> side : match.sides()) {
      for (UUID player : side) {
        stays.put(player, new Stay(match, null, context.now() + RETRY_MILLIS));
      }
    }
  }

  /** Whether the player came from another server, and nobody has yet taken them back. */
  boolean isSheltered(UUID player) {
    Stay stay = stays.get(player);
    return stay != null && stay.match.homeOf(player) != null;
  }

  /** The daemon has stored this match's ending, and takes over its players. */
  void acknowledged(String match) {
    stays.values().removeIf(stay -> stay.match.id().equals(match));
  }

  /** The daemon is back, and takes over everyone. */
  void clear() {
    stays.clear();
  }

  void forget(UUID player) {
    stays.remove(player);
  }

  void tick() {
    if (!context.isConnected()) {
      for (UUID id : new ArrayList<>(stays.keySet())) {
        roster.ifOnline(id, player -> context.guard("sending " + id + " home", () -> attend(id)));
      }
    }
  }

  private void attend(UUID player) {
    Stay stay = stays.get(player);
    String outcome = stay.untoldOutcome;
    if (outcome != null) {
      stay.untoldOutcome = null;
      context.display.chat(player, outcome, null, null);
    }
    String home = stay.match.homeOf(player);
    if (home != null && context.now() >= stay.transferAt) {
      stay.transferAt = context.now() + RETRY_MILLIS;
      context.platform.transfer(player, home);
    }
  }

  private String outcomeOf(Match match) {
    List<Integer> placings = match.placings();
    if (placings.isEmpty()) {
      return config.unreachableText;
    }
    int best = placings.stream().min(Integer::compare).get();
    if (placings.indexOf(best) != placings.lastIndexOf(best)) {
      return config.drawnText;
    }
    List<UUID> winners = match.sides().get(placings.indexOf(best));
    String names = winners.stream().map(match::nameOf).collect(Collectors.joining(", "));
    return config.wonText.replace("{winner}", names.replace("§", ""));
  }

  private static final class Stay {
    final Match match;
    String untoldOutcome;
    long transferAt;

    Stay(Match match, String untoldOutcome, long transferAt) {
      this.match = match;
      this.untoldOutcome = untoldOutcome;
      this.transferAt = transferAt;
    }
  }
}
