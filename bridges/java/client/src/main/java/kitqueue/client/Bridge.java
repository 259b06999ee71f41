package kitqueue.client;

import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import kitqueue.client.wire.Connection;
import kitqueue.client.wire.Handshake;
import kitqueue.client.wire.Link;
import kitqueue.client.wire.Message;
import kitqueue.client.wire.Messages;

/**
 * A game server's end of kitqueue. Call {@link #tick()} every game tick, and pass on the events.
 *
 * <p>Methods that return a future may be called on any thread. A reply completes it on the main
 * thread; with no connection it has already failed, with a {@link RequestException}. All else
 * belongs on the main thread. Sockets and the disk have threads of their own: only {@link #open},
 * {@link #close}, a reward and an exchange wait for the disk.
 */
public final class Bridge implements AutoCloseable {
  /** Stands for no player: the console in a command, and everyone in a placeholder. */
  public static final UUID NOBODY = new UUID(0, 0);

  private static final int MAX_MESSAGES_PER_TICK = 4096;

  private final Session session;
  private final Roster roster;
  private final Link link;
  private Connection connection;
  private boolean started;
  private boolean closed;

  private Bridge(Session session, Link link) {
    this.session = session;
    this.roster = session.roster;
    this.link = link;
  }

  /** Reads the outbox. Nothing is asked of the platform, or dialled, until the first tick. */
  public static Bridge open(BridgeConfig config, Platform platform, Display display)
      throws IOException {
    Handshake handshake = new Handshake(config.server, config.software, config.secretFile);
    return new Bridge(
        new Session(config, platform, display),
        new Link(config.addresses, config.certificate, handshake, config.log));
  }

  public void tick() {
    if (closed) {
      return;
    }
    if (!started) {
      started = true;
      link.start();
      session.context.platform.setup(Setup.OFFLINE);
    }
    if (connection == null && (connection = link.connection()) != null) {
      session.opened(connection::send);
    }
    if (connection != null) {
      read();
    }
    session.tick();
  }

  /** Whether the daemon is connected. This may be asked on any thread. */
  public boolean isConnected() {
    return session.context.isConnected();
  }

  public void playerJoined(UUID player) {
    playerQuit(player);
    roster.join(player);
  }

  /**
   * Reports a logout. Call it while the player can still be described and given their items back.
   */
  public void playerQuit(UUID player) {
    roster.ifOnline(player, session::quit);
  }

  /** Passes on a change in {@link Platform#describe} at once. */
  public void playerChanged(UUID player) {
    roster.ifOnline(player, roster::refresh);
  }

  /** Passes on a change in {@link Platform#status} at once. */
  public void statusChanged() {
    session.reportStatus();
  }

  /**
   * Passes on what a player typed, such as {@code /queue sumo}. For the console, pass {@link
   * #NOBODY}: its answers go to the {@link BridgeConfig#logger}.
   */
  public void command(UUID player, String line) {
    if (NOBODY.equals(player)) {
      session.consoleCommand(line);
    } else {
      roster.ifOnline(player, online -> session.command(online, line));
    }
  }

  /**
   * The player gives their match up, on the next tick: as a quit, but it is never suspended.
   * Returns whether they are in one.
   */
  public boolean forfeit(UUID player) {
    Optional<Match> match = matchOf(player);
    match.ifPresent(running -> running.forfeits.add(player));
    return match.isPresent();
  }

  /** Reports that the player used the main lobby item. */
  public void hotbarUsed(UUID player) {
    roster.ifOnline(player, online -> session.useItem(online, online.drawnHotbar.item));
  }

  /**
   * Reports that the player used the lobby item, main or extra, whose {@link Item#slot} is {@code
   * slot}.
   */
  public void hotbarUsed(UUID player, int slot) {
    roster.ifOnline(player, online -> session.useItem(online, online.drawnHotbar.at(slot)));
  }

  /**
   * Whether the server must keep the player from all harm. They came from another server for a
   * match that is now over, and wait to be sent back.
   */
  public boolean isSheltered(UUID player) {
    return session.stranded.isSheltered(player);
  }

  public void menuClicked(UUID player, long menu, int slot) {
    OnlinePlayer online = roster.get(player);
    if (online != null && online.menu == menu && slot >= 0) {
      roster.refresh(online);
      session.context.send(new Messages.MenuClick(player, menu, slot));
    }
  }

  public void menuClosed(UUID player, long menu) {
    OnlinePlayer online = roster.get(player);
    if (online != null && online.menu == menu) {
      online.menu = OnlinePlayer.NO_MENU;
      session.context.send(new Messages.MenuClosed(player, menu));
    }
  }

  /**
   * Announces another plugin's party, whose leader is on this server. With no members, it is
   * disbanded.
   */
  public void setParty(UUID leader, Collection<UUID> members) {
    roster.ifOnline(leader, online -> roster.setParty(online, members));
  }

  /** The running match that the player is in. */
  public Optional<Match> matchOf(UUID player) {
    return Optional.ofNullable(roster.get(player)).map(online -> online.match);
  }

  /** The referee of the player's match, unless that match has some other {@link Fight}. */
  public Optional<Referee> refereeOf(UUID player) {
    return matchOf(player)
        .map(match -> match.fight instanceof Referee ? (Referee) match.fight : null);
  }

  /** Completes once the player's stats have loaded. Until then, a join would be refused. */
  public CompletableFuture<Void> awaitLoaded(UUID player) {
    return session.requests.ask(
        id -> new Messages.AwaitLoaded(id, player), Messages.Ack.class, ack -> null);
  }

  /** The Tab completions of the last word of {@code line}. */
  public CompletableFuture<List<String>> complete(UUID player, String line) {
    return session.requests.ask(
        id -> new Messages.Complete(id, player, Message.line(line)),
        Messages.Completions.class,
        reply -> reply.options);
  }

  /** A player's ratings, ranks and queues as text, by name. {@link #NOBODY} has the top tens. */
  public CompletableFuture<Map<String, String>> placeholders(UUID player) {
    return session.requests.ask(
        id -> {
          Messages.GetPlaceholders question = new Messages.GetPlaceholders(id, player);
          question.boards = NOBODY.equals(player);
          return question;
        },
        Messages.Placeholders.class,
        reply -> reply.values);
  }

  /**
   * Starts an unrated match among free players, without asking them. It needs the {@code admin}
   * scope.
   */
  public CompletableFuture<Void> orderMatch(String kit, List<List<UUID>> sides) {
    return session.requests.ask(
        id -> new Messages.OrderMatch(id, kit, sides), Messages.Ack.class, ack -> null);
  }

  /**
   * Deposits coins, or with a negative amount withdraws them, and gives the new balance. It needs
   * the {@code coins} scope. A repeat with the same {@code key} moves nothing more, so after a
   * failure with {@link RequestException#retry}, ask again with that key.
   */
  public CompletableFuture<Long> moveCoins(String key, UUID player, long amount) {
    return session.requests.ask(
        id -> new Messages.MoveCoins(id, key, player, amount),
        Messages.Balance.class,
        reply -> reply.coins);
  }

  /**
   * Handles the daemon's messages until {@code reply} is done or {@code patience} has run out, for
   * a server that needs an answer within one call. It holds the main thread up meanwhile.
   */
  public void await(Future<?> reply, Duration patience) throws InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (!reply.isDone() && connection != null && !closed && deadline - System.nanoTime() > 0) {
      Map<String, Object> frame = connection.poll(deadline - System.nanoTime());
      if (frame != null) {
        session.receive(frame);
      }
    }
  }

  /** Interrupts running matches. The daemon hears their last position when the server is back. */
  @Override
  public void close() {
    if (!closed) {
      closed = true;
      link.close();
      session.close();
    }
  }

  private void read() {
    // This is checked before reading, so that an ack that arrived just before the end still counts.
    boolean ended = !connection.isOpen();
    for (int count = 0; count < MAX_MESSAGES_PER_TICK && !closed; count++) {
      Map<String, Object> frame = connection.poll();
      if (frame == null) {
        break;
      }
      session.receive(frame);
    }
    if (ended) {
      connection = null;
      session.lost();
    }
  }
}
