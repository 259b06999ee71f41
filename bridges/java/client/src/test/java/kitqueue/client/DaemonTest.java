package kitqueue.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import kitqueue.testing.Await;
import kitqueue.testing.Daemon;
import kitqueue.testing.Logs;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The library against the real daemon, over real sockets. */
class DaemonTest {
  private static final UUID A = Game.player(0);
  private static final UUID B = Game.player(1);
  private static final UUID C = Game.player(2);
  private static final String SETTINGS =
      """
      queue: {countdown-seconds: 0, no-clone-extra-delay: 0}
      kits:
        sumo: {name: Sumo}
        bridge: {rounds-to-win: 2, on-quit: suspend}
        brawl: {players: 3}
      """;

  @TempDir Path folder;
  private final List<Bridge> bridges = new ArrayList<>();
  private final List<Game> games = new ArrayList<>();
  private Daemon daemon;
  private Game game;
  private Bridge bridge;

  @AfterEach
  void theDaemonFoundNoFaultWithWhatItWasSent() {
    bridges.forEach(Bridge::close);
    if (daemon != null) {
      daemon.close();
    }
    for (Game each : games) {
      assertFalse(
          each.log.toString().matches("(?s).*(SEVERE|says|refused \\{).*"), each.log::toString);
    }
  }

  @Test
  void aResultAndAPlaceInTheQueueSurviveARestartOfTheDaemon() throws Exception {
    startLobby("", A, B, C);
    startMatch("sumo", A, B);
    bridge.command(C, "/queue bridge");
    awaitCall("bar C .*In queue.*");

    daemon.kill();
    awaitCall("chat C .*unreachable.*");
    defeat(B, A);
    assertTrue(bridge.matchOf(A).isEmpty());
    until(() -> outbox().size() == 1);
    Path result = outbox().get(0);
    byte[] copy = Files.readAllBytes(result);

    daemon.start();
    until(() -> outbox().isEmpty());
    awaitPlaceholder(A, "rating_sumo", "1016");
    awaitPlaceholder(C, "waiting_bridge", "1");

    // As if the game server had crashed between the ack and the file's deletion.
    bridge.close();
    Files.write(result, copy);
    openLobby(config("lobby"), A, B);
    until(() -> outbox().isEmpty());
    awaitPlaceholder(A, "wins_sumo", "1");
    awaitPlaceholder(B, "rating_sumo", "984");
  }

  @Test
  void aFightThatOutlastsARestartIsPickedUp() throws Exception {
    startLobby("", A, B);
    startMatch("bridge", A, B);
    defeat(A, B);
    daemon.kill();
    until(() -> !bridge.isConnected());
    daemon.start();
    awaitPlaceholder(A, "fighting_bridge", "2");
    defeat(A, B);
    awaitPlaceholder(B, "wins_bridge", "1");
  }

  @Test
  void aSuspendedMatchResumesFromItsScore() throws Exception {
    startLobby("", A, B);
    startMatch("bridge", A, B);
    defeat(B, A);
    bridge.playerQuit(B);
    awaitPlaceholder(A, "fighting_bridge", "0");
    join(B);
    bridge.command(A, "/resume");
    bridge.command(B, "/resume");
    until(() -> bridge.matchOf(A).isPresent());
    Match resumed = bridge.matchOf(A).orElseThrow();
    assertEquals(1, resumed.score(resumed.sideOf(A)));
    defeat(B, A);
    awaitPlaceholder(A, "wins_bridge", "1");
  }

  @Test
  void oneWhoIsOutOfAFreeForAllMayQueueAtOnce() throws Exception {
    startLobby("", A, B, C);
    startMatch("brawl", A, B, C);
    defeat(C, A);
    bridge.command(C, "/queue sumo");
    awaitPlaceholder(C, "waiting_sumo", "1");
    defeat(A, B);
    awaitPlaceholder(B, "wins_brawl", "1");
  }

  @Test
  void playersGoToTheArenasServerAndBack() throws Exception {
    meetOnAnotherServer();
    defeat(A, B);
    awaitCall("transfer A lobby");
    awaitCall("transfer B lobby");
  }

  @Test
  void withoutTheDaemonTheyHearWhoWonAndStillGoBack() throws Exception {
    meetOnAnotherServer();
    until(() -> bridge.matchOf(A).isPresent());
    daemon.kill();
    defeat(A, B);
    for (String call :
        List.of("chat A B won.*", "chat B B won.*", "transfer A lobby", "transfer B lobby")) {
      awaitCall(call);
    }
    assertTrue(bridge.isSheltered(A) && bridge.isSheltered(B));
  }

  @Test
  void thePlayersOfAnUnfitMatchReadWhyAndMayPlayAnother() throws Exception {
    startLobby("", A, B, C);
    Function<Match, CompletionStage<Fight>> hosting = game.hosting;
    game.hosting =
        match ->
            match.sides().size() > 2
                ? CompletableFuture.failedFuture(new UnfitException("Two spawns only."))
                : hosting.apply(match);
    Stream.of(A, B, C).forEach(player -> bridge.command(player, "/queue brawl"));
    awaitCall("chat C .*Two spawns only.*");
    startMatch("sumo", A, B);
  }

  @Test
  void theConsoleLocksTheQueuesAndAnItemLeavesThem() throws Exception {
    startLobby("", A);
    bridge.command(A, "/queue sumo");
    awaitCall("extras A \\[barrier]");
    bridge.hotbarUsed(A, 8);
    awaitCall("extras A \\[]");
    assertTrue(answer(bridge.complete(Bridge.NOBODY, "/kitqueue lo")).contains("lock"));
    bridge.command(Bridge.NOBODY, "/kitqueue lock");
    until(() -> game.log.toString().matches("(?is).*INFO [^,]*locked.*"));
  }

  @Test
  void menusCompletionAndPartiesWork() throws Exception {
    startLobby("", A, B);
    assertEquals(List.of("sumo"), answer(bridge.complete(A, "/queue su")));
    bridge.hotbarUsed(A);
    until(() -> game.menu != null);
    Menu first = game.menu;
    bridge.menuClicked(A, first.id, first.items.get(0).slot);
    until(() -> game.menu != first || game.calls.toString().contains("In queue"));
    bridge.menuClosed(A, game.menu.id);

    bridge.setParty(A, List.of(B));
    game.take();
    bridge.command(B, "/party list");
    awaitCall("chat B .*\\bA\\b.*");
  }

  @Test
  void coinsMoveOnceAndOnlyWithTheScope() throws Exception {
    startLobby("servers: {arena: {secret-file: arena.secret, scopes: []}}", A);
    assertEquals(50, answer(bridge.moveCoins("order-1", A, 50)));
    assertEquals(50, answer(bridge.moveCoins("order-1", A, 50)));
    assertFalse(refusal(bridge.moveCoins("order-2", A, -51)).retry);

    Path secret = folder.resolve("daemon/arena.secret");
    openLobby(new BridgeConfig("arena", secret, folder).addresses(List.of(daemon.address())));
    assertEquals("forbidden", refusal(bridge.moveCoins("order-3", A, 50)).code);
  }

  @Test
  void tlsChecksTheCertificateAndTheSecret() throws Exception {
    Certificates.selfSigned(folder, "ip:127.0.0.1");
    String tls = "tls-certificate: ../certificate.pem, tls-key: ../key.pem";
    daemon = new Daemon(folder.resolve("daemon"), SETTINGS, tls).start();
    List<String> secure = List.of("tls://" + daemon.address());
    List<String> otherName = List.of(secure.get(0).replace("127.0.0.1", "localhost"));
    Path trusted = folder.resolve("certificate.pem");
    Path wrong = Files.writeString(folder.resolve("wrong.secret"), "wrong");

    awaitRefusal(config("untrusting").addresses(secure), "certification path");
    awaitRefusal(
        config("misnamed").addresses(otherName).certificate(trusted), "matching localhost");
    awaitRefusal(
        new BridgeConfig("x", wrong, folder).addresses(secure).certificate(trusted),
        "wrong-secret");
    openLobby(config("lobby").addresses(secure).certificate(trusted), A);
    assertEquals(List.of("sumo"), answer(bridge.complete(A, "/queue su")));
  }

  private void meetOnAnotherServer() throws IOException {
    startLobby("", A, B);
    game.status = new ServerStatus(true).capacity(0);
    bridge.statusChanged();
    Bridge lobby = bridge;
    Game lobbyGame = game;
    openLobby(config("arena").region("eu"));
    // The kit is closed until the daemon has read the arena's status, which this answer follows.
    answer(bridge.complete(A, "/queue su"));
    for (UUID player : List.of(A, B)) {
      lobby.command(player, "/queue sumo");
    }
    until(() -> lobbyGame.calls.containsAll(List.of("transfer A arena", "transfer B arena")));
    for (UUID player : List.of(A, B)) {
      lobby.playerQuit(player);
      bridge.playerJoined(player);
    }
  }

  private BridgeConfig config(String server) {
    return new BridgeConfig(server, daemon.secretFile(), folder.resolve(server))
        .addresses(List.of(daemon.address()));
  }

  private void startLobby(String bridgeSettings, UUID... players) throws IOException {
    daemon = new Daemon(folder.resolve("daemon"), SETTINGS, bridgeSettings).start();
    openLobby(config("lobby"), players);
  }

  private void open(BridgeConfig config) throws IOException {
    game = new Game();
    bridge = Bridge.open(config.logger(Logs.into(game.log)), game, game);
    games.add(game);
    bridges.add(bridge);
  }

  private void openLobby(BridgeConfig config, UUID... players) throws IOException {
    open(config);
    until(bridge::isConnected);
    Stream.of(players).forEach(this::join);
  }

  private void awaitRefusal(BridgeConfig config, String reason) throws IOException {
    open(config);
    until(() -> game.log.toString().contains(reason));
    assertFalse(bridge.isConnected());
    bridge.close();
  }

  private void join(UUID player) {
    bridge.playerJoined(player);
    Future<Void> loaded = bridge.awaitLoaded(player);
    until(loaded::isDone);
    assertTrue(placeholders(player).containsKey("coins"));
  }

  private void startMatch(String kit, UUID... players) {
    Stream.of(players).forEach(player -> bridge.command(player, "/queue " + kit));
    until(() -> bridge.matchOf(players[0]).isPresent());
  }

  private void defeat(UUID loser, UUID winner) {
    until(() -> bridge.refereeOf(loser).filter(it -> it.mayHurt(winner, loser)).isPresent());
    bridge.refereeOf(loser).orElseThrow().defeat(loser, winner);
    bridge.tick();
  }

  private List<Path> outbox() {
    File[] files =
        folder.resolve("lobby").toFile().listFiles((in, name) -> name.endsWith(".result"));
    return Stream.of(files).map(File::toPath).toList();
  }

  private Map<String, String> placeholders(UUID player) {
    return answer(bridge.placeholders(player).exceptionally(unreachable -> Map.of()));
  }

  private void awaitPlaceholder(UUID player, String name, String value) {
    until(() -> value.equals(placeholders(player).get(name)));
  }

  private void awaitCall(String pattern) {
    until(() -> game.calls.stream().anyMatch(call -> call.replaceAll("§.", "").matches(pattern)));
  }

  private <T> T answer(CompletableFuture<T> request) {
    until(request::isDone);
    return request.join();
  }

  private RequestException refusal(CompletableFuture<?> request) {
    return (RequestException)
        assertThrows(CompletionException.class, () -> answer(request)).getCause();
  }

  private void until(BooleanSupplier condition) {
    Await.until(
        () -> game.calls + "\n" + game.log + "\n" + daemon.log(),
        () -> bridges.forEach(Bridge::tick),
        condition);
  }
}
