package kitqueue.client;

import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;

/** A game server with no game in it: it notes what the library asks of it. */
final class Game implements Platform, Display {
  final List<String> calls = new ArrayList<>();
  final List<String> log = new CopyOnWriteArrayList<>();
  final Map<UUID, PlayerState> states = new HashMap<>();
  final Map<UUID, Double> health = new HashMap<>();
  final Set<String> granted = new HashSet<>();
  ServerStatus status = new ServerStatus(true);
  Function<Match, CompletionStage<Fight>> hosting =
      match -> CompletableFuture.completedFuture(new Referee(match, new Ring()));
  Match ordered;
  Menu menu;
  int ping;
  boolean resetting;
  Consumer<String> console;
  Economy economy;

  /** Player 0 is called A, player 1 is B, and so on. */
  static UUID player(int number) {
    return new UUID(1, number);
  }

  static String name(UUID player) {
    return Character.toString('A' + (int) player.getLeastSignificantBits());
  }

  /** The calls since this was last asked. */
  List<String> take() {
    List<String> taken = List.copyOf(calls);
    calls.clear();
    return taken;
  }

  @Override
  public void setup(Setup setup) {
    calls.add("setup " + setup.commands.stream().map(command -> command.name).toList());
  }

  @Override
  public ServerStatus status() {
    return status;
  }

  @Override
  public PlayerInfo describe(UUID player) {
    return new PlayerInfo(name(player))
        .state(states.getOrDefault(player, PlayerState.AVAILABLE))
        .address(new InetSocketAddress("127.0.0." + (2 + player.getLeastSignificantBits()), 1))
        .clientVersion(47)
        .device(Device.CONSOLE)
        .locale("en_US")
        .pingTo("arena", 5)
        .ping(ping);
  }

  @Override
  public boolean hasPermission(UUID player, String node, boolean everyoneByDefault) {
    return everyoneByDefault || granted.contains(node);
  }

  @Override
  public void transfer(UUID player, String server) {
    note("transfer", player, server);
  }

  @Override
  public CompletionStage<Fight> host(Match match) {
    ordered = match;
    return hosting.apply(match);
  }

  @Override
  public Optional<Consumer<String>> console() {
    return Optional.ofNullable(console);
  }

  @Override
  public Optional<Economy> economy() {
    return Optional.ofNullable(economy);
  }

  @Override
  public void chat(UUID player, String text, String link, String command) {
    note("chat", player, text);
  }

  @Override
  public void title(UUID player, String title, String subtitle) {
    note("title", player, title);
  }

  @Override
  public void actionBar(UUID player, String text) {
    note("bar", player, text);
  }

  @Override
  public void bossBar(UUID player, String text) {
    note("boss", player, text);
  }

  @Override
  public void menu(UUID player, Menu opened) {
    menu = opened;
    note("menu", player, opened.id);
  }

  @Override
  public void closeMenu(UUID player) {
    note("menu", player, null);
  }

  @Override
  public void hotbar(UUID player, Item item) {
    note("hotbar", player, item == null ? null : item.icon);
  }

  @Override
  public void hotbarExtras(UUID player, List<Item> items) {
    note("extras", player, items.stream().map(item -> item.icon).toList());
  }

  private void note(String call, UUID player, Object detail) {
    calls.add(call + " " + name(player) + " " + detail);
  }

  final class Ring implements Arena {
    @Override
    public boolean cloned() {
      return true;
    }

    @Override
    public boolean isReady() {
      return !resetting;
    }

    @Override
    public void reset() {
      calls.add("reset");
    }

    @Override
    public void enter(UUID player, int side) {
      health.put(player, 1.0);
      note("enter", player, side);
    }

    @Override
    public void bench(UUID player) {
      calls.add("bench " + name(player));
    }

    @Override
    public double health(UUID player) {
      return health.get(player);
    }

    @Override
    public void leave(UUID player) {
      calls.add("leave " + name(player));
    }

    @Override
    public void close() {
      calls.add("close");
    }
  }
}
