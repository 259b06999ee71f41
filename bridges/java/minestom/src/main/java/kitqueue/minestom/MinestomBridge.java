package kitqueue.minestom;

import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import kitqueue.client.Bridge;
import kitqueue.client.BridgeConfig;
import net.minestom.server.MinecraftServer;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventNode;
import net.minestom.server.timer.SchedulerManager;
import net.minestom.server.timer.TaskSchedule;

/**
 * Runs a {@link Bridge} in a Minestom server.
 *
 * <p>The bridge's main thread is the scheduler's. Events fire on other threads, but never while the
 * scheduler runs. So a listener may read from the bridge, and changes it through {@link #submit}.
 */
public final class MinestomBridge {
  private final Players players = new Players();
  private final Bridge bridge;

  /** Emptied every tick; Minestom limits how many packets a player gets handled in one. */
  private final Queue<Consumer<Bridge>> submitted = new ConcurrentLinkedQueue<>();

  private MinestomBridge(BridgeConfig config, Venue venue, Commands commands) throws IOException {
    bridge =
        Bridge.open(
            config.software("Minestom " + MinecraftServer.VERSION_NAME),
            new MinestomPlatform(players, venue, commands),
            new MinestomDisplay(players));
  }

  /** Call it after {@code MinecraftServer.init()}, and before the server starts. */
  public static MinestomBridge install(BridgeConfig config, Venue venue) throws IOException {
    Commands commands = new Commands(venue);
    MinestomBridge installed = new MinestomBridge(config, venue, commands);
    EventNode<Event> events = EventNode.all("kitqueue");
    commands.listen(events, installed);
    new LobbyEvents(installed, installed.players).listen(events);
    new FightEvents(installed, venue).listen(events);
    MinecraftServer.getGlobalEventHandler().addChild(events);
    SchedulerManager scheduler = MinecraftServer.getSchedulerManager();
    scheduler.scheduleTask(installed::tick, TaskSchedule.nextTick(), TaskSchedule.nextTick());
    scheduler.buildShutdownTask(installed::close);
    return installed;
  }

  /** For reading, and for the requests that may be made on any thread. */
  public Bridge bridge() {
    return bridge;
  }

  /** Runs {@code change} at the start of the next tick, in order. */
  public void submit(Consumer<Bridge> change) {
    submitted.add(change);
  }

  // Synchronized with close(), which a shutdown hook calls while the ticks go on.
  private synchronized void tick() {
    for (int left = submitted.size(); left > 0; left--) {
      guard(() -> submitted.remove().accept(bridge));
    }
    guard(bridge::tick);
  }

  private synchronized void close() {
    bridge.close();
  }

  // Minestom would cancel a repeating task that threw.
  private static void guard(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      MinecraftServer.getExceptionManager().handleException(e);
    }
  }
}
