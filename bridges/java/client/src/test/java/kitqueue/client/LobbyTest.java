package kitqueue.client;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import kitqueue.client.wire.Frame;
import kitqueue.client.wire.Messages;
import org.junit.jupiter.api.Test;

class LobbyTest extends Scripted {
  @Test
  void aResyncRestatesEverythingInOrder() {
    receive(to(A, "remember").put("memo", new byte[] {7}));
    session.roster.setParty(session.roster.get(A), List.of(A, B));
    session.lost();
    quit(C);
    quit(D);
    forget();
    connect();
    assertEquals(
        List.of("server_status", "sync", "player_join", "player_join", "set_party"), types());
    assertArrayEquals(new byte[] {7}, sent.get(2).bytes("memo"));
    assertLast("player_join", "permissions", List.of("play"));
    assertLast("set_party", "members", List.of(B));
    assertLast("server_status", "region", "eu");
  }

  @Test
  void theConsolesAnswersAreLoggedWithoutColours() {
    session.consoleCommand("/kitqueue lock");
    assertLast("command", "player", Bridge.NOBODY);
    receive(to(Bridge.NOBODY, "chat").put("text", "§aQueues §x§1§2§3§4§5§6locked."));
    session.lost();
    session.consoleCommand("/kitqueue unlock");
    assertEquals(List.of("INFO Queues locked.", "INFO down"), game.log);
  }

  @Test
  void extraLobbyItemsRunTheirOwnCommandsAndAreReplaced() {
    Frame dye = Frame.struct().put("slot", 8).put("icon", "dye").put("name", "Leave");
    Frame extra = Frame.struct().put("item", dye).put("command", "/lq");
    receive(to(A, "hotbar").put("item", null).put("extras", List.of(extra)));
    OnlinePlayer player = session.roster.get(A);
    session.useItem(player, player.drawnHotbar.at(7));
    session.useItem(player, player.drawnHotbar.at(8));
    assertEquals(List.of("command"), types());
    assertLast("command", "line", "/lq");
    receive(to(A, "hotbar").put("item", null));
    assertEquals(List.of("extras A [dye]", "extras A []"), game.take());
  }

  @Test
  void aReloadIsNoResync() {
    receive(setup(Map.of("play", true)));
    assertEquals(List.of(), types());
    assertEquals(List.of("setup []"), game.take());
  }

  @Test
  void inAnOutageThoseWhoWaitOrAskAreTold() {
    receive(to(A, "remember").put("memo", new byte[] {7}));
    receive(teaser("en", "A waits").put("add", List.of(B)));
    receive(menu(1));
    forget();
    session.lost();
    session.command(session.roster.get(C), "/queue");
    assertEquals(List.of("menu A null", "boss B null", "chat A down", "chat C down"), game.take());
    assertEquals(List.of(), types());
  }

  @Test
  void changedPermissionsGoBeforeTheCommand() {
    game.granted.add("admin");
    session.command(session.roster.get(A), "/queue " + "🏆".repeat(600));
    assertEquals(List.of("player_update", "command"), types());
    assertLast("player_update", "permissions", List.of("admin", "play"));
    assertEquals(512, last("command").text("line").codePoints().count());
  }

  @Test
  void changesAreNoticedButNoiseIsNot() {
    game.ping = 9;
    game.status = new ServerStatus(true);
    pass(2000);
    assertEquals(List.of(), types());
    game.states.put(B, PlayerState.EDITING_KIT);
    game.status = new ServerStatus(true).capacity(0);
    pass(2000);
    assertEquals(2, sent.size());
    assertLast("player_update", "state", "editing-kit");
    assertLast("server_status", "capacity", 0);
  }

  @Test
  void theLobbyItemIsHeldOnlyWhileAvailable() {
    Frame item = Frame.struct().put("slot", 0).put("icon", "lead").put("name", "Play");
    receive(to(A, "hotbar").put("item", item));
    start(order("A B", 1));
    kill(B, A);
    quit(A);
    game.calls.removeIf(call -> !call.contains(" A"));
    assertEquals(
        "hotbar A lead, hotbar A null, enter A 0, leave A, hotbar A lead, hotbar A null",
        String.join(", ", game.take()));
  }

  @Test
  void aTeaserSkipsItsFeaturedPlayerAndKeepsItsViewersWhileHidden() {
    receive(teaser("en", "A waits").put("featured", A).put("add", List.of(A, B)));
    receive(teaser("en", null));
    receive(teaser("en", "B waits").put("featured", B));
    assertEquals(List.of("boss B A waits", "boss B null", "boss A B waits"), game.take());
    receive(teaser("de", "B wartet").put("add", List.of(A)));
    receive(teaser("en", "B waits").put("featured", B).put("remove", List.of(A)));
    assertEquals(List.of("boss A B wartet"), game.take());
  }

  @Test
  void aRefreshNeverReopensAMenu() {
    receive(menu(1));
    receive(menu(1).put("refresh", true));
    receive(menu(2).put("refresh", true));
    receive(to(A, "close_menu"));
    receive(menu(1).put("refresh", true));
    assertEquals(List.of("menu A 1", "menu A 1", "menu A null"), game.take());
  }

  @Test
  void messagesForTheAbsentAreIgnoredAndUnknownOnesAnswered() {
    receive(to(Game.player(9), "chat").put("text", "Hello"));
    receive(to(A, "transfer").put("server", "lobby"));
    receive(to(A, "transfer").put("server", "arena"));
    receive(Frame.of("hologram"));
    assertEquals(List.of("transfer A arena"), game.take());
    assertLast("error", "code", "unknown-type");
  }

  @Test
  void aRequestEndsByReplyRefusalTimeoutOrOutage() {
    CompletableFuture<Object> answered = ask();
    receive(Frame.of("balance").put("id", last("move_coins").get("id")).put("coins", 5));
    assertEquals(5L, answered.getNow(null));

    CompletableFuture<Object> refused = ask();
    Object id = last("move_coins").get("id");
    receive(Frame.of("error").put("id", id).put("code", "poor").put("message", "No."));
    assertEquals("poor", failure(refused).code);

    CompletableFuture<Object> ignored = ask();
    pass(10_000);
    assertTrue(failure(ignored).retry);

    CompletableFuture<Object> cutOff = ask();
    session.lost();
    assertEquals(RequestException.UNREACHABLE, failure(cutOff).code);
    assertEquals(RequestException.UNREACHABLE, failure(ask()).code);
  }

  private CompletableFuture<Object> ask() {
    return session.requests.ask(
        id -> new Messages.MoveCoins(id, "key", A, 0),
        Messages.Balance.class,
        reply -> reply.coins);
  }

  private static RequestException failure(CompletableFuture<?> reply) {
    Exception thrown = assertThrows(CompletionException.class, () -> reply.getNow(null));
    return (RequestException) thrown.getCause();
  }

  private static Frame to(UUID player, String type) {
    return Frame.of(type).put("player", player);
  }

  private static Frame teaser(String bar, String text) {
    return Frame.of("teaser").put("bar", bar).put("text", text);
  }

  private static Frame menu(int id) {
    return to(A, "menu")
        .put("menu", id)
        .put("title", "Kits")
        .put("rows", 1)
        .put("items", List.of());
  }
}
