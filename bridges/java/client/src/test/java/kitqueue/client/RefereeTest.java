package kitqueue.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import kitqueue.client.wire.Frame;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RefereeTest extends Scripted {
  @Test
  void nobodyIsHurtUntilTheLastTitle() {
    start(order("A B", 1), "2", "1", "Go");
    pass(2000);
    assertEquals(
        List.of("enter A 0", "enter B 1", "title A 2", "title B 2", "title A 1", "title B 1"),
        game.take());
    assertFalse(referee(A).mayHurt(A, B));
    kill(B, A);
    assertEquals(List.of("title A Go", "title B Go"), game.take());
    assertTrue(referee(A).mayHurt(A, B));
    assertFalse(referee(A).mayHurt(C, B));
  }

  @Test
  void theCountdownWaitsForTheArena() {
    game.resetting = true;
    start(order("A B", 1), "Go");
    pass(5000);
    assertTrue(referee(A).isCountingDown());
    game.resetting = false;
    tick();
    assertTrue(referee(A).isFighting(A));
  }

  @Test
  void theResultComesBeforeThePlayersAreFree() {
    start(order("A B", 1));
    assertLast("player_update", "state", "fighting");
    forget();
    kill(B, A);
    assertEquals(List.of("match_result", "player_update", "player_update"), types());
    assertLast("match_result", "placings", List.of(1, 2));
    assertLast("match_result", "score", List.of(1, 0));
    assertLast("match_result", "kills", Map.of(A, 1));
    assertLast("match_result", "deaths", Map.of(B, 1));
    assertLast("player_update", "state", "available");
    assertEquals(List.of("leave A", "leave B", "close"), game.take());
  }

  @Test
  void aResumedMatchGoesOnFromItsScore() {
    start(order("A B", 3).put("score", List.of(1, 2)));
    forget();
    kill(B, A);
    assertEquals(List.of("reset", "enter A 0", "enter B 1"), game.take());
    assertLast("match_progress", "score", List.of(2, 2));
    assertEquals(1.0, last("match_progress").struct("health").get(B.toString()));
    kill(A, B);
    assertLast("match_result", "score", List.of(2, 3));
    assertLast("match_result", "placings", List.of(2, 1));
  }

  @Test
  void aKillIsFollowedByAPauseInWhichNobodyFights() {
    startWithPauses(2);
    kill(B, A);
    assertLast("match_progress", "score", List.of(1, 0));
    pass(1950);
    assertEquals(List.of("bench B"), game.take());
    assertFalse(referee(A).isFighting(A));
    tick();
    assertEquals(List.of("reset", "enter A 0", "enter B 1"), game.take());
    kill(B, A);
    pass(1950);
    assertEquals(List.of("bench B"), game.take());
    tick();
    assertEquals(List.of("leave A", "leave B", "close"), game.take());
    assertLast("match_result", "score", List.of(2, 0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"quit", "forfeit", "interrupt"})
  void nothingInTheLastPauseCostsTheWinnerTheirWin(String event) {
    startWithPauses(1);
    kill(B, A);
    switch (event) {
      case "quit" -> quit(A);
      case "forfeit" -> game.ordered.forfeits.add(A);
      default -> game.ordered.interrupt();
    }
    tick();
    assertLast("match_result", "placings", List.of(1, 2));
  }

  @Test
  void aQuitInThePauseBetweenRoundsForfeits() {
    startWithPauses(2);
    kill(B, A);
    quit(A);
    tick();
    assertLast("match_result", "placings", List.of(2, 1));
  }

  private void startWithPauses(int roundsToWin) {
    game.hosting =
        match ->
            CompletableFuture.completedFuture(
                new Referee(match, game.new Ring()).pauseAfterKill(Duration.ofSeconds(2)));
    start(order("A B", roundsToWin));
    forget();
  }

  @Test
  void fallingTogetherDrawsASingleRound() {
    start(order("A B", 1));
    referee(A).defeat(A, B);
    kill(B, A);
    assertLast("match_result", "placings", List.of(1, 1));
  }

  @Test
  void fallingTogetherReplaysARoundOfALongerMatch() {
    start(order("A B", 2));
    referee(A).defeat(A, B);
    kill(B, A);
    assertTrue(referee(A).mayHurt(A, B));
    assertLast("match_progress", "score", List.of(0, 0));
  }

  @Test
  void aTeamFightsUntilItsLastPlayerFalls() {
    start(order("AB CD", 1));
    assertFalse(referee(A).mayHurt(A, B));
    forget();
    kill(A, B);
    assertEquals(List.of("bench A"), game.take());
    assertFalse(referee(A).mayHurt(A, C));
    kill(C, B);
    kill(D, B);
    assertLast("match_result", "placings", List.of(1, 2));
    assertLast("match_result", "kills", Map.of(B, 2));
  }

  @Test
  void aFreeForAllPlacesByOrderOfFallingAndFreesTheFallen() {
    start(order("A B C D", 1));
    forget();
    kill(B, A);
    assertEquals(List.of("match_progress", "player_update"), types().subList(0, 2));
    assertLast("match_progress", "out", List.of(B));
    assertEquals(List.of("leave B"), game.take());
    kill(A, D);
    kill(D, C);
    assertLast("match_result", "placings", List.of(3, 4, 1, 2));
  }

  @Test
  void aLongerFreeForAllPlacesByScoreWithQuittersLast() {
    start(order("A B C D", 3).put("score", List.of(0, 1, 2, 2)));
    quit(D);
    kill(A, C);
    kill(B, C);
    assertLast("match_result", "placings", List.of(3, 2, 1, 4));
  }

  @Test
  void aQuitterForfeitsEvenWhenAhead() {
    start(order("A B", 5).put("score", List.of(4, 0)), "1", "Go");
    forget();
    quit(A);
    assertEquals(List.of("leave A"), game.take());
    tick();
    assertEquals(List.of("player_quit", "match_result", "player_update"), types());
    assertLast("match_result", "placings", List.of(2, 1));
  }

  @Test
  void oneWhoIsGoneAtTheStartHasQuit() {
    quit(B);
    start(order("A B", 1), "1", "Go");
    tick();
    assertLast("match_result", "placings", List.of(1, 2));
  }

  @Test
  void nobodyWinsWhenAllAreGone() {
    start(order("A B", 1));
    quit(A);
    quit(B);
    tick();
    assertLast("match_interrupted", "score", List.of(0, 0));
  }

  @Test
  void aSuspendingQuitKeepsTheScoreAndTheHealth() {
    start(order("A B", 3).put("on_quit", "suspend"));
    kill(B, A);
    game.health.put(B, 0.25);
    quit(B);
    tick();
    assertLast("match_interrupted", "score", List.of(1, 0));
    assertEquals(
        Map.of(A.toString(), 1.0, B.toString(), 0.25), last("match_interrupted").get("health"));
  }

  @Test
  void quittingCannotSuspendAMatchThatIsAlreadyLost() {
    start(order("A B", 1).put("on_quit", "suspend"));
    referee(B).defeat(B, A);
    quit(B);
    tick();
    assertLast("match_result", "placings", List.of(1, 2));
  }

  @Test
  void oneQuitterCannotVoidAFreeForAll() {
    start(order("A B C", 1).put("on_quit", "suspend"));
    quit(C);
    tick();
    assertTrue(referee(A).mayHurt(A, B));
    assertLast("match_progress", "out", List.of(C));
  }

  @Test
  void healthIsReportedOnceASecondAndOnlyWhileItChanges() {
    start(order("A B", 1));
    for (int hit = 1; hit <= 40; hit++) {
      game.health.put(B, 1 - hit / 80.0);
      tick();
    }
    pass(10_000);
    assertEquals(3, Collections.frequency(types(), "match_progress"));
    assertEquals(0.5, last("match_progress").struct("health").get(B.toString()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"A B", "AB CD", "A B C D", "AB C D"})
  void anyRunOfDeathsAndQuitsEndsOnceAndFreesEveryoneOnce(String sides) {
    List<UUID> players =
        sides.replace(" ", "").chars().mapToObj(letter -> Game.player(letter - 'A')).toList();
    Random random = new Random(sides.hashCode());
    for (int trial = 0; trial < 60; trial++) {
      String onQuit = random.nextBoolean() ? "suspend" : "forfeit";
      start(order(sides, 1 + random.nextInt(3)).put("on_quit", onQuit), "1", "Go");
      Referee referee = referee(A);
      for (int step = 0; step < 5000 && !game.calls.contains("close"); step++) {
        UUID player = players.get(random.nextInt(players.size()));
        int roll = random.nextInt(100);
        if (roll < 2) {
          quit(player);
          session.roster.join(player);
        } else if (roll < 40) {
          referee.defeat(player, null);
        } else {
          pass(200);
        }
      }
      List<Frame> endings = sent.stream().filter(message -> message.get("id") != null).toList();
      assertEquals(1, endings.size());
      assertEquals(1, Collections.frequency(game.calls, "close"));
      for (UUID player : players) {
        assertEquals(1, Collections.frequency(game.calls, "leave " + Game.name(player)));
      }
      receive(Frame.of("ack").put("id", endings.get(0).get("id")));
      forget();
    }
  }
}
