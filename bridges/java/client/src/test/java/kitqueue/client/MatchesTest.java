package kitqueue.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import kitqueue.client.wire.Frame;
import kitqueue.client.wire.Frames;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MatchesTest extends Scripted {
  @Test
  void anArenaIsHeldUntilItsLeaseEnds() {
    receive(order("A B", 1));
    pass(19_950);
    assertLast("arena_ready", "cloned", true);
    assertEquals(List.of(), game.take());
    tick();
    assertEquals(List.of("close"), game.take());
  }

  @Test
  void aStartThatComesTooLateIsReportedAsInterrupted() {
    receive(order("A B", 1));
    pass(20_000);
    receive(about("match_start").put("countdown", Map.of()));
    assertLast("match_interrupted", "match", "m");
  }

  @Test
  void aPlayerWhomAnotherPluginClaimsJustBeforeTheStartIsNotTakenIn() {
    receive(order("A B", 3).put("score", List.of(2, 1)));
    tick();
    game.states.put(B, PlayerState.CLAIMED);
    session.roster.refresh(session.roster.get(B));
    receive(about("match_start").put("countdown", Map.of()));
    assertLast("match_interrupted", "score", List.of(2, 1));
    assertEquals(List.of("close"), game.take());
  }

  @Test
  void theReasonForAFailedArenaReachesTheDaemon() {
    game.hosting = match -> CompletableFuture.failedFuture(new IOException("x".repeat(600)));
    receive(order("A B", 1));
    tick();
    assertLast("arena_failed", "reason", "x".repeat(512));
    assertLast("arena_failed", "unfit", false);
  }

  @ParameterizedTest
  @CsvSource({"true", "false"})
  void anUnfitMatchIsRefusedAsSuch(boolean atOnce) {
    UnfitException unfit = new UnfitException("Too few spawns.");
    game.hosting =
        match -> {
          if (atOnce) {
            throw unfit;
          }
          return CompletableFuture.<Fight>failedFuture(unfit).thenApply(fight -> fight);
        };
    receive(order("A B C", 1));
    tick();
    assertLast("arena_failed", "reason", "Too few spawns.");
    assertLast("arena_failed", "unfit", true);
  }

  @Test
  void anArenaThatIsReadyAfterItsCancelIsFreed() {
    CompletableFuture<Arena> building = new CompletableFuture<>();
    game.hosting = match -> building.thenApply(arena -> new Referee(match, arena));
    receive(order("A B", 1));
    receive(about("match_cancel"));
    building.complete(game.new Ring());
    pass(100);
    assertEquals(List.of("close"), game.take());
    assertEquals(List.of(), types());
  }

  @Test
  void anArenaCanBeWithdrawnBeforeTheStart() {
    receive(order("A B", 1));
    tick();
    game.ordered.interrupt();
    assertEquals(List.of("arena_ready", "arena_failed"), types());
    assertEquals(List.of("close"), game.take());
  }

  @Test
  void aCancelEndsOnlyItsOwnAttempt() {
    start(order("A B", 1));
    forget();
    receive(about("match_cancel").put("attempt", 0));
    assertEquals(List.of(), game.take());
    receive(about("match_cancel"));
    assertEquals(List.of("leave A", "leave B", "close"), game.take());
    assertEquals(List.of("player_update", "player_update"), types());
  }

  @Test
  void aFightThatThrowsIsInterruptedAndItsPlayersFreed() {
    start(order("A B", 1));
    game.health.clear();
    tick();
    assertLast("match_interrupted", "match", "m");
    assertLast("player_update", "state", "available");
    assertTrue(game.log.remove(0).startsWith("SEVERE Failed while running a match"));
  }

  @Test
  void aPluginsOwnFightReportsThroughTheMatch() {
    start(order("A B", 1));
    Match match = session.roster.get(A).match;
    match.reportChance(0.75);
    tick();
    assertLast("match_progress", "chance", 0.75);
    assertThrows(IllegalArgumentException.class, () -> match.finish(List.of(1)));
    assertThrows(IllegalArgumentException.class, () -> match.reportHealth(C, 1));
    match.finish(List.of(2, 1));
    match.interrupt();
    assertEquals(List.of(2, 1), match.placings());
    assertFalse(types().contains("match_interrupted"));
  }

  @Test
  void anOutageFreesWaitingArenasAndLetsFightsGoOn() {
    start(order("A B", 1));
    receive(order("C D", 1).put("match", "waiting"));
    forget();
    session.lost();
    assertEquals(List.of("close"), game.take());
    connect();
    assertLast("sync", "matches", "[{match=m, attempt=1}]");
    assertLast("sync", "first", false);
    assertEquals("fighting", sent.get(2).text("state"));
    assertLast("match_progress", "match", "m");
  }

  @Test
  void aResultOutlivesTheServerUntilItIsAcknowledged() throws IOException {
    start(order("A B", 1));
    session.lost();
    kill(A, B);
    restart();
    assertEquals(List.of("server_status", "sync", "match_result"), types());
    assertLast("sync", "matches", "[{match=m, attempt=1}]");
    assertLast("sync", "first", true);
    assertLast("match_result", "placings", List.of(2, 1));
    receive(Frame.of("ack").put("id", last("match_result").get("id")));
    restart();
    assertEquals(List.of("server_status", "sync"), types());
  }

  @ParameterizedTest
  @CsvSource({"true, 2", "false, 1"})
  void aRefusedResultIsSentAgainOnlyIfTheDaemonSaysRetry(boolean retry, int times) {
    start(order("A B", 1));
    kill(A, B);
    Object id = last("match_result").get("id");
    receive(
        Frame.of("error")
            .put("id", id)
            .put("code", "no")
            .put("message", "No.")
            .put("retry", retry));
    pass(5000);
    assertEquals(times, Collections.frequency(types(), "match_result"));
  }

  @Test
  void stoppingTheServerInterruptsItsMatches() throws IOException {
    start(order("A B", 3));
    kill(A, B);
    Game stopped = game;
    restart();
    assertTrue(stopped.calls.containsAll(List.of("leave A", "leave B", "close")));
    assertLast("match_interrupted", "score", List.of(0, 1));
  }

  @Test
  void aResultThatTheFirstReleaseStoredWithoutAnIdIsSent() throws IOException {
    Files.write(
        folder.resolve("1.result"),
        Frames.encode(about("match_result").put("placings", List.of(2, 1))));
    restart();
    assertLast("match_result", "placings", List.of(2, 1));
  }

  @Test
  void aDamagedResultIsSetAsideAndNamed() throws IOException {
    Files.writeString(folder.resolve("1.result"), "not a frame");
    restart();
    assertEquals("not a frame", Files.readString(folder.resolve("1.result.damaged")));
    assertTrue(game.log.remove(0).contains("1.result.damaged"));
  }

  private void restart() throws IOException {
    session.close();
    boot();
    forget();
    connect();
  }
}
