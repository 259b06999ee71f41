package kitqueue.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import kitqueue.client.practice.Adapter;
import kitqueue.client.practice.Bout;
import kitqueue.client.practice.Bout.Verdict;
import kitqueue.client.practice.Fighters;
import kitqueue.client.practice.KitNames;
import kitqueue.client.practice.PracticeHost;
import kitqueue.client.wire.Frame;
import kitqueue.testing.Logs;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;

/** What all adapters share. The test plays the practice plugin, and its players are their ids. */
class PracticeTest extends Scripted {
  private Map<UUID, PlayerState> doing;
  private final Set<UUID> dead = new HashSet<>();
  private final List<String> asked = new ArrayList<>();
  private int freeArenas = 1;
  private boolean hasRounds;
  private boolean refuses;
  private RuntimeException fault;
  private Duel duel;
  private PracticeHost host;

  @BeforeEach
  void install() {
    doing = game.states;
    Plugin plugin = new Plugin();
    host = new PracticeHost("It", plugin, new KitNames(List.of()), plugin, Logs.into(game.log));
    game.hosting = host::host;
  }

  @Test
  void theResultWaitsUntilThePluginLetsThePlayersGo() {
    begin(order("A B", 1));
    duel.verdict = Verdict.SECOND_WON;
    pass(5000);
    assertFalse(types().contains("match_result"));
    duel.letGo();
    tick();
    assertLast("match_result", "placings", List.of(2, 1));
    assertLast("match_result", "kills", Map.of(B, 1));
    assertLast("player_update", "state", "available");
    assertEquals(List.of("begin 1"), asked);
    assertEquals(1, freeArenas);
  }

  @Test
  void aResultCountsThoughThePluginNeverLetsGo() {
    begin(order("A B", 1));
    duel.verdict = Verdict.SECOND_WON;
    for (int ticks = 0; ticks < 60 * 20; ticks++) {
      tick();
    }
    assertLast("match_result", "placings", List.of(2, 1));
  }

  @Test
  void aWinnerWhoLeavesDuringTheCelebrationsStillWins() {
    begin(order("A B", 1).put("on_quit", "suspend"));
    duel.verdict = Verdict.FIRST_WON;
    quit(A);
    assertLast("match_result", "placings", List.of(1, 2));
    assertLast("player_update", "state", "claimed");
    assertEquals(List.of("begin 1"), asked);
  }

  @Test
  void aWonMatchCountsWhenThePluginIsDisabled() {
    begin(order("A B", 1));
    host.settle();
    assertFalse(types().contains("match_result"));
    duel.verdict = Verdict.FIRST_WON;
    host.settle();
    assertLast("match_result", "placings", List.of(1, 2));
  }

  @Test
  void aQuitterForfeitsAndIsTakenOutFirst() {
    begin(order("A B", 3));
    quit(B);
    assertLast("match_result", "placings", List.of(1, 2));
    assertEquals(List.of("begin 1", "remove B"), asked);
  }

  @Test
  void aSuspendedMatchKeepsItsScoreAndHealth() {
    hasRounds = true;
    begin(order("A B", 3).put("on_quit", "suspend"));
    duel.won[1] = 1;
    tick();
    game.health.put(A, 0.25);
    quit(A);
    assertLast("match_interrupted", "score", List.of(0, 1));
    assertEquals(0.25, last("match_interrupted").struct("health").get(A.toString()));
  }

  @Test
  void aTeamFightsOnWithoutItsQuitter() {
    begin(order("AB CD", 1));
    quit(A);
    assertEquals(List.of("begin 1", "remove A"), asked);
    assertLast("match_progress", "out", List.of(A));
    end(Verdict.FIRST_WON);
    assertLast("match_result", "placings", List.of(1, 2));
  }

  @Test
  void leavingARaceThroughThePluginLosesTheMatch() {
    hasRounds = true;
    begin(order("A B", 3));
    duel.won[0] = 2;
    end(Verdict.SECOND_WON);
    assertLast("match_result", "placings", List.of(2, 1));
    assertLast("match_result", "score", List.of(2, 0));
  }

  @RepeatedTest(20)
  void anyRaceIsPlayedExactlyFromAnyScore(RepetitionInfo repetition) {
    Random random = new Random(repetition.getCurrentRepetition() * 7919L);
    hasRounds = repetition.getCurrentRepetition() % 2 == 0;
    int target = 1 + random.nextInt(5);
    int[] score = {random.nextInt(target), random.nextInt(target)};
    begin(order("A B", target).put("score", List.of(score[0], score[1])));
    int winner;
    do {
      assertFalse(types().contains("match_result"));
      winner = random.nextInt(2);
      score[winner]++;
      if (++duel.won[winner] == duel.race) {
        dead.add(winner == 0 ? B : A);
        end(winner == 0 ? Verdict.FIRST_WON : Verdict.SECOND_WON);
      }
      pass(1000);
    } while (score[winner] < target);
    assertLast("match_result", "score", List.of(score[0], score[1]));
    assertLast("match_result", "placings", List.of(1 + winner, 2 - winner));
    assertEquals(1, freeArenas);
  }

  @Test
  void aMatchResumedAtItsWinningScoreIsNotPlayed() {
    start(order("A B", 2).put("score", List.of(1, 2)));
    assertLast("match_result", "placings", List.of(2, 1));
    assertEquals(1, freeArenas);
  }

  @Test
  void aDrawEndsTheMatchOnItsScore() {
    begin(order("A B", 1));
    end(Verdict.DRAWN);
    assertLast("match_result", "placings", List.of(1, 1));
    begin(order("A B", 3).put("score", List.of(0, 1)));
    end(Verdict.DRAWN);
    assertLast("match_result", "placings", List.of(2, 1));
  }

  @Test
  void aFightThatThePluginCancelsIsUnfinished() {
    begin(order("A B", 1));
    end(Verdict.CANCELLED);
    assertUnfinished("it ended the fight with no result");
  }

  @Test
  void aFightThatThePluginRefusesIsUnfinished() {
    refuses = true;
    begin(order("A B", 1));
    assertUnfinished("it refused to start the fight");
  }

  @Test
  void aBusyPlayerIsWaitedForButNotForEver() {
    doing.put(B, PlayerState.SPECTATING);
    begin(order("A B", 1));
    pass(13_000);
    assertFalse(types().contains("match_interrupted"));
    pass(1000);
    assertEquals(List.of(), asked);
    assertUnfinished("its arenas or these players stayed busy");
  }

  @Test
  void theNextRoundWaitsForAnArena() {
    begin(order("A B", 2));
    freeArenas--;
    end(Verdict.FIRST_WON);
    pass(5000);
    assertEquals(List.of("begin 1"), asked);
    freeArenas++;
    pass(1000);
    assertEquals(List.of("begin 1", "begin 1"), asked);
  }

  @Test
  void anOrderThatCannotBeMetIsRefusedWithItsReason() {
    receive(order("A B C", 1));
    tick();
    assertLast("arena_failed", "reason", "It can host only matches of two sides.");
    freeArenas = 0;
    receive(order("A B", 1));
    tick();
    assertLast("arena_failed", "reason", "It has no free arena for sumo");
  }

  @Test
  void aMatchThatNeverStartsFreesItsArena() {
    receive(order("A B", 1));
    assertEquals(0, freeArenas);
    pass(21_000);
    assertEquals(1, freeArenas);
  }

  @Test
  void aPluginThatFailsHostsNothingAndIsReportedOnce() {
    assertTrue(host.hosts("sumo"));
    assertTrue(host.hosts("sumo"));
    assertFalse(host.hosts("boxing"));
    fault = new Adapter.Refusal("it would rate them");
    assertFalse(host.hosts("sumo"));
    assertFalse(host.hosts("sumo"));
    assertEquals(
        List.of(
            "INFO It hosts sumo, with its kit Sumo",
            "WARNING It cannot host matches: it would rate them",
            "INFO It no longer hosts sumo"),
        game.log.stream().filter(line -> line.contains(" It ")).toList());
  }

  private void begin(Frame order) {
    start(order);
    pass(1000);
  }

  private void end(Verdict verdict) {
    duel.verdict = verdict;
    duel.letGo();
    tick();
  }

  private void assertUnfinished(String reason) {
    assertLast("match_interrupted", "score", List.of(0, 0));
    assertEquals(
        "WARNING It left the match of [A, B] unfinished: " + reason,
        game.log.get(game.log.size() - 1));
    assertEquals(1, freeArenas);
  }

  private final class Plugin implements Adapter, Fighters {
    @Override
    public List<String> kits() {
      if (fault != null) {
        throw fault;
      }
      return List.of("Sumo");
    }

    @Override
    public CompletableFuture<Bout> book(String kit, boolean teams) {
      return CompletableFuture.completedFuture(freeArenas == 0 ? null : new Duel());
    }

    @Override
    public Object get(UUID id) {
      return id;
    }

    @Override
    public double health(UUID id) {
      return game.health.getOrDefault(id, 1.0);
    }

    @Override
    public void respawn(UUID id) {
      dead.remove(id);
    }
  }

  private final class Duel implements Bout {
    final int[] won = new int[2];
    Verdict verdict = Verdict.UNDECIDED;
    int race;
    private List<List<Object>> sides;
    private boolean over;

    Duel() {
      freeArenas--;
    }

    void letGo() {
      doing.clear();
      over = true;
      freeArenas++;
    }

    @Override
    public boolean hasRounds() {
      return hasRounds;
    }

    @Override
    public boolean isReadyFor(Object player) {
      return !doing.containsKey(player) && !dead.contains(player);
    }

    @Override
    public boolean begin(List<List<Object>> sides, int roundsToWin) {
      if (!refuses) {
        this.sides = sides;
        race = roundsToWin;
        duel = this;
        asked.add("begin " + race);
        sides.forEach(
            side -> side.forEach(player -> doing.put((UUID) player, PlayerState.CLAIMED)));
      }
      return !refuses;
    }

    @Override
    public int roundsWon(int side) {
      return won[side];
    }

    @Override
    public Verdict verdict() {
      return verdict;
    }

    @Override
    public boolean isOver() {
      return over;
    }

    @Override
    public void remove(Object player) {
      asked.add("remove " + Game.name((UUID) player));
      doing.remove(player);
      if (sides.contains(List.of(player))) {
        verdict = sides.get(0).contains(player) ? Verdict.SECOND_WON : Verdict.FIRST_WON;
      }
    }

    @Override
    public void unbook() {
      freeArenas++;
    }
  }
}
