package kitqueue.client;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import kitqueue.client.wire.Message;
import kitqueue.client.wire.Messages;

/** The numbers of one attempt, and whether the daemon has heard the latest. */
final class Scorecard {
  final List<Integer> score;
  final Set<UUID> out = new LinkedHashSet<>();
  List<Integer> placings = Collections.emptyList();
  private final Map<UUID, Integer> kills = new LinkedHashMap<>();
  private final Map<UUID, Integer> deaths = new LinkedHashMap<>();
  private final Map<UUID, Double> health = new LinkedHashMap<>();
  private Double chance;

  /** Whether anything has changed since the last progress report. */
  boolean changed;

  /** Whether a round has ended since then. That is reported at once, not at the next second. */
  boolean urgent;

  Scorecard(int sides, List<Long> startingScore) {
    score = new ArrayList<>();
    for (int side = 0; side < sides; side++) {
      score.add(side < startingScore.size() ? startingScore.get(side).intValue() : 0);
    }
  }

  void setHealth(UUID player, double fraction) {
    Double now = Message.fraction(fraction);
    changed |= !now.equals(health.put(player, now));
  }

  void setChance(double fraction) {
    Double now = Message.fraction(fraction);
    changed |= !now.equals(chance);
    chance = now;
  }

  void addDeath(UUID victim, UUID killer) {
    deaths.merge(victim, 1, Integer::sum);
    if (killer != null) {
      kills.merge(killer, 1, Integer::sum);
    }
    changed = true;
  }

  /** Also resets health and chance, which would otherwise count the lost round a second time. */
  void addRound(int side) {
    score.set(side, score.get(side) + 1);
    health.replaceAll((player, old) -> out.contains(player) ? 0.0 : 1.0);
    chance = null;
    urgent = true;
  }

  <T extends Messages.MatchReport> T withTotals(T report) {
    report.score = score;
    report.kills = kills;
    report.deaths = deaths;
    return report;
  }

  <T extends Messages.MatchPosition> T withPosition(T report) {
    report.health = health;
    report.chance = chance;
    return withTotals(report);
  }
}
