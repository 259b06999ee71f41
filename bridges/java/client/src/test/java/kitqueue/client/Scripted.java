package kitqueue.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import kitqueue.client.wire.Frame;
import kitqueue.testing.Logs;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A session on a virtual clock, with the test speaking for the daemon. */
abstract class Scripted {
  static final UUID A = Game.player(0);
  static final UUID B = Game.player(1);
  static final UUID C = Game.player(2);
  static final UUID D = Game.player(3);

  @TempDir Path folder;
  Game game;
  Session session;
  final List<Frame> sent = new ArrayList<>();
  private long nanos;

  @BeforeEach
  void bootAndConnect() throws IOException {
    boot();
    List.of(A, B, C, D).forEach(session.roster::join);
    connect();
    forget();
  }

  @AfterEach
  void nothingFailedUnnoticed() {
    session.close();
    assertEquals(List.of(), game.log.stream().filter(line -> line.startsWith("SEVERE")).toList());
  }

  void boot() throws IOException {
    game = new Game();
    BridgeConfig config = new BridgeConfig("lobby", folder.resolve("secret"), folder);
    config.region(" eu ").resultTexts("{winner} won", "drawn");
    config.logger(Logs.into(game.log)).unreachableText("down").nanoClock = () -> nanos;
    session = new Session(config, game, game);
  }

  void connect() {
    session.opened(message -> sent.add(Frame.overTheWire(message)));
    receive(setup(new TreeMap<>(Map.of("play", true, "admin", false))));
  }

  static Frame setup(Map<String, Boolean> permissions) {
    return Frame.of("setup")
        .put("commands", List.of())
        .put("permissions", permissions)
        .put("kits", List.of());
  }

  void forget() {
    sent.clear();
    game.calls.clear();
  }

  void receive(Frame message) {
    session.receive(Frame.overTheWire(message).toMap());
  }

  void pass(long millis) {
    for (long left = millis; left > 0; left -= 50) {
      nanos += TimeUnit.MILLISECONDS.toNanos(50);
      session.tick();
    }
  }

  void tick() {
    pass(50);
  }

  List<String> types() {
    return sent.stream().map(Frame::type).toList();
  }

  Frame last(String type) {
    assertTrue(types().contains(type), () -> type + " is not in " + types());
    return sent.get(types().lastIndexOf(type));
  }

  void assertLast(String type, String field, Object expected) {
    assertEquals(expected.toString(), String.valueOf(last(type).get(field)));
  }

  static Frame about(String type) {
    return Frame.of(type).put("match", "m").put("attempt", 1);
  }

  /** Sides are written as {@code "AB CD"}. A player in lower case came from the server "hub". */
  static Frame order(String sides, int roundsToWin) {
    List<List<Frame>> fighters =
        Stream.of(sides.split(" "))
            .map(side -> side.chars().mapToObj(letter -> fighter(letter)).toList())
            .toList();
    return about("arena_order")
        .put("kit", "sumo")
        .put("sides", fighters)
        .put("rounds_to_win", roundsToWin)
        .put("score", List.of())
        .put("on_quit", "forfeit")
        .put("lease_seconds", 20.0);
  }

  void start(Frame order, String... countdown) {
    receive(order);
    tick();
    List<String> titles = List.of(countdown);
    receive(about("match_start").put("countdown", Map.of(A, titles, B, titles)));
  }

  Referee referee(UUID player) {
    return (Referee) session.roster.get(player).match.fight;
  }

  void kill(UUID victim, UUID killer) {
    referee(victim).defeat(victim, killer);
    tick();
  }

  void quit(UUID player) {
    session.quit(session.roster.get(player));
  }

  private static Frame fighter(int letter) {
    UUID player = Game.player(Character.toUpperCase(letter) - 'A');
    String home = Character.isLowerCase(letter) ? "hub" : null;
    return Frame.struct().put("player", player).put("name", Game.name(player)).put("home", home);
  }
}
