package kitqueue.client;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import kitqueue.client.wire.Message;
import kitqueue.client.wire.Messages;
import kitqueue.client.wire.Struct;

/** The bridge's side of the conversation, with no socket: messages in, messages out. */
final class Session {
  /** How often the server is asked about its status and about each player. */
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
  private final Map<Class<?>, Consumer<Map<String, Object>>> handlers = new HashMap<>();
  private Consumer<Message> daemon;
  private Message reportedStatus = new Messages.ServerStatus(false);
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
    on(Messages.Setup.class, this::setup);
    on(Messages.Error.class, this::error);
    on(Messages.Ack.class, this::acknowledged);
    on(Messages.Completions.class, reply -> requests.answer(reply.id, reply));
    on(Messages.Placeholders.class, reply -> requests.answer(reply.id, reply));
    on(Messages.Balance.class, reply -> requests.answer(reply.id, reply));
    on(Messages.Chat.class, screens::chat);
    on(Messages.ActionBars.class, screens::actionBars);
    on(Messages.Teaser.class, screens::teaser);
    on(Messages.ArenaOrder.class, matches::order);
    on(Messages.MatchStart.class, matches::start);
    on(Messages.MatchCancel.class, matches::cancel);
    on(Messages.RunCommand.class, rewards::run);
    on(Messages.Exchange.class, exchanges::begin);
    on(Messages.Title.class, it -> roster.ifOnline(it.player, to -> screens.title(to, it)));
    on(Messages.Menu.class, it -> roster.ifOnline(it.player, to -> screens.menu(to, it)));
    on(Messages.Hotbar.class, it -> roster.ifOnline(it.player, to -> screens.hotbar(to, it)));
    on(Messages.CloseMenu.class, it -> roster.ifOnline(it.player, screens::closeMenu));
    on(Messages.Transfer.class, it -> roster.ifOnline(it.player, to -> transfer(to, it.server)));
    on(Messages.Remember.class, it -> roster.ifOnline(it.player, to -> to.memo = it.memo));
  }

  private <T extends Message> void on(Class<T> type, Consumer<T> handler) {
    handlers.put(type, frame -> handler.accept(Struct.read(type, frame)));
  }

  /** A connection has been welcomed. Nothing is said on it until its {@code setup}. */
  void opened(Consumer<Message> connection) {
    daemon = connection;
  }

  void receive(Map<String, Object> frame) {
    String type = Message.typeOf(frame);
    Consumer<Map<String, Object>> handler = handlers.get(Message.classOf(frame));
    if (handler != null) {
      context.guard("handling " + type, () -> handler.accept(frame));
    } else {
      String problem = Message.line("This bridge does not know " + type);
      context.send(new Messages.Error("unknown-type", problem));
    }
  }

  void lost() {
    boolean wasConnected = context.isConnected();
    disconnect();
    matches.disconnected();
    for (OnlinePlayer player : roster.all()) {
      // Only players with a memo are in a queue or a party, so only they notice the outage.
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
      context.send(new Messages.Command(player.id, Message.line(line)));
    } else {
      apologize(player);
    }
  }

  void consoleCommand(String line) {
    if (context.isConnected()) {
      context.send(new Messages.Command(Bridge.NOBODY, Message.line(line)));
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
    // Otherwise their release from a match would report them as available just before the quit.
    player.leaving = true;
    matches.quit(player);
    stranded.forget(player.id);
    screens.forget(player);
    roster.quit(player);
  }

  void reportStatus() {
    Messages.ServerStatus status = context.platform.status().toMessage();
    status.region = config.region;
    status.runsCommands = context.platform.console().isPresent();
    status.hasEconomy = context.platform.economy().isPresent();
    if (!status.toMap().equals(reportedStatus.toMap())) {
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

  private void setup(Messages.Setup message) {
    Setup setup = Setup.from(message);
    context.guard("registering commands", () -> context.platform.setup(setup));
    roster.setNodes(setup.permissions);
    if (!context.isConnected()) {
      context.guard("reading the server's status", this::reportStatus);
      // These two must come first, and once connected any thread may send a request.
      daemon.accept(reportedStatus);
      daemon.accept(matches.sync());
      context.connect(daemon);
      stranded.clear();
      rewards.resync();
      roster.resync();
      matches.resync();
    }
  }

  private void acknowledged(Messages.Ack ack) {
    outbox.acknowledge(ack.id);
    requests.answer(ack.id, ack);
  }

  private void error(Messages.Error error) {
    if (error.id == null || !(outbox.refuse(error) || requests.refuse(error))) {
      context.log.warning("The daemon says: " + error.message + " (" + error.code + ")");
    }
  }

  private void transfer(OnlinePlayer player, String server) {
    if (!server.equals(config.server)) {
      context.platform.transfer(player.id, server);
    }
  }

  private void apologize(OnlinePlayer player) {
    context.display.chat(player.id, config.unreachableText, null, null);
  }
}
