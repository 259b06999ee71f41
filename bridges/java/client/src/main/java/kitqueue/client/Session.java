package kitqueue.client;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import kitqueue.client.wire.Message;

/** The bridge's side of the conversation, with no socket: messages in, messages out. */
final class Session {
  private static final int TICKS_PER_LOOK = 40;

  final Context context;
  final Roster roster;
  private final Matches matches;
  final Requests requests;
  final Stranded stranded;
  private final Screens screens;
  private final Outbox outbox;
  private final Rewards rewards;
  private final Exchanges exchanges;
  private final BridgeConfig config;
  private final Map<String, Consumer<Message>> handlers = new HashMap<>();
  private Consumer<Message> daemon;
  private Message reportedStatus = new ServerStatus(false).message;
  private int tick;

  Session(BridgeConfig config, Platform platform, Display display) throws IOException {
    this.config = config;
    context = new Context(config, platform, display);
    roster = new Roster(context);
    screens = new Screens(context, roster);
    stranded = new Stranded(context, roster, config);
    outbox = new Outbox(context, config.outbox, stranded::acknowledged);
    matches = new Matches(context, roster, screens, outbox, stranded);
    requests = new Requests(context);
    rewards = new Rewards(context, config.outbox.resolve("rewards"));
    exchanges = new Exchanges(context, requests, config.outbox.resolve("exchanges"));
    route();
  }

  private void route() {
    handlers.put("setup", this::setup);
    handlers.put("error", this::error);
    handlers.put("ack", this::acknowledged);
    handlers.put("completions", requests::answer);
    handlers.put("placeholders", requests::answer);
    handlers.put("balance", requests::answer);
    handlers.put("action_bars", screens::actionBars);
    handlers.put("teaser", screens::teaser);
    handlers.put("arena_order", matches::order);
    handlers.put("match_start", matches::start);
    handlers.put("match_cancel", matches::cancel);
    handlers.put("run_command", rewards::run);
    handlers.put("exchange", exchanges::begin);
    handlers.put("chat", screens::chat);
    routeToPlayer("title", screens::title);
    routeToPlayer("menu", screens::menu);
    routeToPlayer("hotbar", screens::hotbar);
    routeToPlayer("close_menu", (player, message) -> screens.closeMenu(player));
    routeToPlayer("transfer", this::transfer);
    routeToPlayer(
        "remember", (player, it) -> player.memo = it.has("memo") ? it.bytes("memo") : null);
  }

  private void routeToPlayer(String type, BiConsumer<OnlinePlayer, Message> handler) {
    handlers.put(
        type, it -> roster.ifOnline(it.uuid("player"), player -> handler.accept(player, it)));
  }

  /** A connection has been welcomed. Nothing is said on it until its {@code setup}. */
  void opened(Consumer<Message> connection) {
    daemon = connection;
  }

  void receive(Message message) {
    Consumer<Message> handler = handlers.get(message.type());
    if (handler != null) {
      context.guard("handling " + message.type(), () -> handler.accept(message));
    } else {
      String problem = Message.line("This bridge does not know " + message.type());
      context.send(Message.of("error").put("code", "unknown-type").put("message", problem));
    }
  }

  void lost() {
    boolean wasConnected = context.isConnected();
    disconnect();
    matches.disconnected();
    for (OnlinePlayer player : roster.all()) {
      // A memo means a place in a queue or a party: these are the players who would wonder.
      if (wasConnected && player.memo != null && player.match == null) {
        context.guard("telling a player of the outage", () -> apologize(player));
      }
    }
  }

  void tick() {
    tick = (tick + 1) % TICKS_PER_LOOK;
    matches.tick();
    stranded.tick();
    requests.tick();
    outbox.tick();
    exchanges.tick();
    if (tick == 0) {
      context.guard("reading the server's status", this::reportStatus);
    }
    for (OnlinePlayer player : roster.all()) {
      if (Math.floorMod(player.id.hashCode(), TICKS_PER_LOOK) == tick) {
        context.guard("describing " + player.id, () -> roster.refresh(player));
      }
    }
  }

  void command(OnlinePlayer player, String line) {
    if (context.isConnected()) {
      roster.refresh(player);
      context.send(player.message("command").put("line", Message.line(line)));
    } else {
      apologize(player);
    }
  }

  void consoleCommand(String line) {
    if (context.isConnected()) {
      context.send(
          Message.of("command").put("player", Bridge.NOBODY).put("line", Message.line(line)));
    } else {
      screens.console(config.unreachableText);
    }
  }

  /** Runs the command of a lobby item that the player holds. Null stands for any other item. */
  void useItem(OnlinePlayer player, Item item) {
    if (item != null) {
      command(player, player.drawnHotbar.commandOf(item));
    }
  }

  void quit(OnlinePlayer player) {
    // Or their release from a match would report them available on the way out.
    player.leaving = true;
    matches.quit(player);
    stranded.forget(player.id);
    screens.forget(player);
    roster.quit(player);
  }

  void reportStatus() {
    Message status = Message.struct().putAll(context.platform.status().message);
    status.put("region", config.region);
    status.put("runs_commands", context.platform.console().isPresent());
    status.put("has_economy", context.platform.economy().isPresent());
    if (!status.fields().equals(reportedStatus.fields())) {
      reportedStatus = status;
      context.send(status);
    }
  }

  void close() {
    disconnect();
    matches.close();
    roster.all().forEach(this::quit);
    outbox.close();
  }

  private void disconnect() {
    context.connect(null);
    requests.disconnected();
    screens.clear();
  }

  private void setup(Message message) {
    Setup setup = Setup.from(message);
    context.guard("registering commands", () -> context.platform.setup(setup));
    roster.setNodes(setup.permissions);
    if (!context.isConnected()) {
      context.guard("reading the server's status", this::reportStatus);
      // These two must come first, and once connected any thread may send a request.
      daemon.accept(reportedStatus);
      daemon.accept(Message.of("sync").put("matches", matches.attempts()));
      context.connect(daemon);
      stranded.clear();
      roster.resync();
      matches.resync();
    }
  }

  private void acknowledged(Message ack) {
    outbox.acknowledge(ack.number("id").longValue());
    requests.answer(ack);
  }

  private void error(Message error) {
    if (!error.has("id") || !(outbox.refuse(error) || requests.refuse(error))) {
      context.log.warning(
          "The daemon says: " + error.text("message") + " (" + error.text("code") + ")");
    }
  }

  private void transfer(OnlinePlayer player, Message transfer) {
    if (!transfer.text("server").equals(config.server)) {
      context.platform.transfer(player.id, transfer.text("server"));
    }
  }

  private void apologize(OnlinePlayer player) {
    context.display.chat(player.id, config.unreachableText, null, null);
  }
}
