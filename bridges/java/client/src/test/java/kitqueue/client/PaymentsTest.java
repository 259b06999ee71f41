package kitqueue.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import kitqueue.client.wire.Frame;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Rewards and exchanges, with the server dying at each of their steps. */
class PaymentsTest extends Scripted {
  private static final Frame REWARD =
      Frame.of("run_command").put("key", "../1").put("line", "fly A");

  private final List<String> ran = new ArrayList<>();
  private final Wallet wallet = new Wallet();

  /** Unlike an exception, nothing catches it. */
  private static final class Crash extends Error {
    private static final long serialVersionUID = 1;
  }

  private static final class Wallet implements Economy {
    long money = 100;
    boolean crashes;
    boolean refuses;

    @Override
    public boolean has(UUID player, long amount) {
      return money >= amount;
    }

    @Override
    public boolean take(UUID player, long amount) {
      return give(player, -amount);
    }

    @Override
    public boolean give(UUID player, long amount) {
      money += refuses ? 0 : amount;
      if (crashes) {
        throw new Crash();
      }
      return !refuses;
    }
  }

  @BeforeEach
  void restart() throws IOException {
    boot();
    game.console = ran::add;
    game.economy = wallet;
    connect();
    assertLast("server_status", "has_economy", true);
    forget();
    tick();
  }

  private void exchange(long amount) {
    receive(Frame.of("exchange").put("player", A).put("amount", amount));
    tick();
  }

  private void answer(String type) {
    Frame reply = Frame.of(type).put("id", last("move_coins").get("id"));
    receive(reply.put("coins", 0).put("code", "insufficient-coins").put("message", ""));
    tick();
  }

  private void assertOwnerWasTold(String words) {
    assertTrue(game.log.removeIf(line -> line.startsWith("SEVERE") && line.contains(words)));
  }

  @Test
  void aRewardRunsOnceHoweverOftenItIsSent() throws IOException {
    receive(REWARD);
    restart();
    receive(REWARD);
    assertEquals(List.of("fly A"), ran);
    assertLast("command_done", "key", "../1");
  }

  @Test
  void eachConnectionHearsWhichRewardsHaveRun() throws IOException {
    receive(REWARD);
    Files.writeString(folder.resolve("rewards/from-the-first-release.done"), "fly B");
    restart();
    session.lost();
    forget();
    connect();
    assertEquals(List.of("server_status", "sync", "command_done"), types());
    assertLast("command_done", "key", "../1");
  }

  @Test
  void aRewardThatACrashCutShortIsLoggedAndNotRepeated() throws IOException {
    game.console =
        line -> {
          throw new Crash();
        };
    assertThrows(Crash.class, () -> receive(REWARD));
    restart();
    receive(REWARD);
    assertEquals(List.of(), ran);
    assertOwnerWasTold("fly A");
  }

  @Test
  void aDepositIsAskedForUnderOneKeyUntilItIsAnswered() throws IOException {
    exchange(60);
    Object key = last("move_coins").get("key");
    restart();
    assertLast("move_coins", "key", key);
    answer("balance");
    assertLast("exchanged", "outcome", "done");
    restart();
    assertFalse(types().contains("move_coins"));
    exchange(60);
    assertLast("exchanged", "outcome", "insufficient");
    assertEquals(40, wallet.money);
  }

  @Test
  void aWithdrawalPaysOnlyOnceTheCoinsAreGone() throws IOException {
    exchange(-30);
    answer("error");
    assertLast("exchanged", "outcome", "insufficient");
    pass(2000);
    exchange(-30);
    restart();
    assertEquals(100, wallet.money);
    answer("balance");
    restart();
    assertEquals(130, wallet.money);
  }

  @Test
  void coinsComeBackIfTheEconomyRefusesTheMoney() {
    wallet.refuses = true;
    exchange(-30);
    answer("balance");
    assertLast("exchanged", "outcome", "failed");
    assertLast("move_coins", "amount", 30);
  }

  @Test
  void aCrashInTheEconomyMakesNoCoinsAndIsLogged() throws IOException {
    wallet.crashes = true;
    assertThrows(Crash.class, () -> exchange(60));
    restart();
    assertFalse(types().contains("move_coins"));
    assertOwnerWasTold("a deposit of 60");
  }

  @Test
  void aCrashWhileMoneyIsPaidDoesNotPayItAgain() throws IOException {
    exchange(-30);
    wallet.crashes = true;
    answer("balance");
    restart();
    assertEquals(130, wallet.money);
    assertOwnerWasTold("a withdrawal of 30");
  }
}
