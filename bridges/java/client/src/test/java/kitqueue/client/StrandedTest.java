package kitqueue.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import kitqueue.client.wire.Frame;
import org.junit.jupiter.api.Test;

class StrandedTest extends Scripted {
  @Test
  void aFightThatEndsInAnOutageIsAnnouncedAndItsGuestsAreShelteredAndSentHome() {
    start(order("a B", 1));
    session.lost();
    assertFalse(session.stranded.isSheltered(A));
    kill(A, B);
    assertEquals(List.of("chat A B won", "transfer A hub", "chat B B won"), seen());
    assertTrue(session.stranded.isSheltered(A));
    assertFalse(session.stranded.isSheltered(B));
    pass(5000);
    assertEquals(List.of("transfer A hub"), seen());
    quit(A);
    session.roster.join(A);
    pass(5000);
    assertEquals(List.of(), seen());
    assertFalse(session.stranded.isSheltered(A));
  }

  @Test
  void aDeadDaemonThatIsNoticedOnlyAfterTheFightGivesTheSame() {
    start(order("ab CD", 1));
    kill(C, A);
    kill(D, A);
    pass(3000);
    assertEquals(List.of(), seen());
    assertTrue(session.stranded.isSheltered(A));
    session.lost();
    tick();
    assertTrue(seen().containsAll(List.of("chat D A, B won", "transfer A hub", "transfer B hub")));
  }

  @Test
  void anAcknowledgedResultIsLeftToTheDaemon() {
    start(order("a b", 1));
    kill(A, B);
    receive(Frame.of("ack").put("id", last("match_result").get("id")));
    session.lost();
    tick();
    assertEquals(List.of(), seen());
    assertFalse(session.stranded.isSheltered(A));
  }

  @Test
  void aDrawIsCalledADraw() {
    start(order("A B", 1));
    session.lost();
    referee(A).defeat(A, B);
    kill(B, A);
    assertEquals(List.of("chat A drawn", "chat B drawn"), seen());
  }

  @Test
  void theFirstToFallInAFreeForAllGoesHomeAtOnce() {
    start(order("a b c", 1));
    session.lost();
    kill(C, A);
    assertEquals(List.of("chat C down", "transfer C hub"), seen());
  }

  @Test
  void guestsWhoseMatchNeverStartedGoHomeUnlessTheDaemonReturnsSoon() {
    receive(order("a B", 1));
    session.lost();
    pass(4950);
    assertTrue(session.stranded.isSheltered(A));
    assertEquals(List.of(), seen());
    tick();
    assertEquals(List.of("transfer A hub"), seen());
    connect();
    assertFalse(session.stranded.isSheltered(A));
  }

  private List<String> seen() {
    return game.take().stream().filter(call -> call.matches("(chat|transfer) .*")).toList();
  }
}
