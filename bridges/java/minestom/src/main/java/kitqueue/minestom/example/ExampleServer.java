package kitqueue.minestom.example;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import kitqueue.client.BridgeConfig;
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
      Usage: java [OPTION] -jar kitqueue-example-server.jar SECRET_FILE [DAEMON_ADDRESS [PORT]]
        -Dbungeecord      take addresses from BungeeCord, or from Velocity's legacy forwarding
        -Dvelocity=FILE   take them from Velocity's modern forwarding, whose secret is in FILE\
      """;

  private ExampleServer() {}

  public static void main(String[] args) throws IOException {
    if (args.length < 1 || args.length > 3 || args.length == 3 && !args[2].matches("\\d{1,5}")) {
      System.err.println(USAGE);
      System.exit(2);
    }
    int port = args.length > 2 ? Integer.parseInt(args[2]) : 25565;
    String name = "minestom-" + port;
    BridgeConfig config = new BridgeConfig(name, Path.of(args[0]), Path.of(name + "-outbox"));
    if (args.length > 1) {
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
    server.start("127.0.0.1", port);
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
