package kitqueue.minestom.example;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.Logger;
import kitqueue.client.BridgeConfig;
import kitqueue.launcher.Launcher;
import kitqueue.minestom.MinestomBridge;
import net.minestom.server.Auth;
import net.minestom.server.MinecraftServer;
import net.minestom.server.event.GlobalEventHandler;
import net.minestom.server.event.entity.EntityAttackEvent;
import net.minestom.server.event.item.ItemDropEvent;
import net.minestom.server.event.player.AsyncPlayerConfigurationEvent;
import net.minestom.server.event.player.PlayerBlockBreakEvent;

/** An offline-mode server on loopback, with a flat lobby and sword fights in every kit. */
public final class ExampleServer {
  private static final String USAGE =
      """
      Usage: java [OPTION...] -jar kitqueue-example-server.jar SECRET_FILE [DAEMON_ADDRESS [PORT]]
         or: java [OPTION...] -Dbundle=JAR -jar kitqueue-example-server.jar [PORT]
        -Dbundle=JAR      run the daemon that JAR carries, in the folder kitqueue/
        -Dregion=NAME     say where this server stands, such as eu
        -Dbungeecord      take addresses from BungeeCord, or from Velocity's legacy forwarding
        -Dvelocity=FILE   take them from Velocity's modern forwarding, whose secret is in FILE\
      """;

  private ExampleServer() {}

  public static void main(String[] args) throws IOException {
    String bundle = System.getProperty("bundle");
    int portAt = bundle == null ? 2 : 0;
    String portText = args.length > portAt ? args[portAt] : "25565";
    boolean hasDaemon = bundle == null ? args.length > 0 : Launcher.isIn(Path.of(bundle));
    if (!hasDaemon || args.length > portAt + 1 || !portText.matches("\\d{1,5}")) {
      System.err.println(USAGE);
      System.exit(2);
    }
    int port = Integer.parseInt(portText);
    String name = "minestom-" + port;
    Path secretFile = bundle == null ? Path.of(args[0]) : null;
    BridgeConfig config = new BridgeConfig(name, secretFile, Path.of(name + "-outbox"));
    config.region(System.getProperty("region", ""));
    Launcher launcher = null;
    if (bundle != null) {
      launcher = new Launcher(Path.of(bundle), Path.of("kitqueue"), Logger.getLogger("kitqueue"));
      launcher.start(name, config);
    } else if (args.length > 1) {
      config.addresses(List.of(args[1].split(",")));
    }

    MinecraftServer server = MinecraftServer.init(forwarding());
    FlatVenue venue = new FlatVenue();
    GlobalEventHandler events = MinecraftServer.getGlobalEventHandler();
    events.addListener(
        AsyncPlayerConfigurationEvent.class,
        event -> {
          event.setSpawningInstance(venue.lobby());
          event.getPlayer().setRespawnPoint(venue.lobbySpawn());
        });
    events.addListener(PlayerBlockBreakEvent.class, event -> event.setCancelled(true));
    events.addListener(ItemDropEvent.class, event -> event.setCancelled(true));
    events.addListener(EntityAttackEvent.class, event -> Melee.strike(event, venue.lobby()));
    MinestomBridge.install(config, venue);
    if (launcher != null) {
      MinecraftServer.getSchedulerManager().buildShutdownTask(launcher::close);
    }
    server.start("127.0.0.1", port);
    Console.open(launcher);
  }

  /** Without it, everyone behind a proxy has the proxy's address, and no rated match forms. */
  private static Auth forwarding() throws IOException {
    String secretFile = System.getProperty("velocity");
    if (secretFile != null) {
      return new Auth.Velocity(Files.readString(Path.of(secretFile)).strip());
    }
    return System.getProperty("bungeecord") == null ? new Auth.Offline() : new Auth.Bungee();
  }
}
