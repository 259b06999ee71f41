package kitqueue.paper.compat;

import com.destroystokyo.paper.event.server.AsyncTabCompleteEvent;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.bukkit.Server;
import org.bukkit.command.Command;
import org.bukkit.command.CommandMap;
import org.bukkit.command.SimpleCommandMap;
import org.bukkit.entity.Player;
import org.bukkit.event.EventHandler;
import org.bukkit.event.Listener;
import org.bukkit.event.player.PlayerSwapHandItemsEvent;
import org.bukkit.inventory.ItemStack;
import org.bukkit.plugin.Plugin;

/** The server as a whole. */
public final class Servers {
  private static final double TICK_MILLIS = 50;
  private static final boolean TICK_TIMES = Reflect.has(Server.class, "getAverageTickTime");
  private static final boolean GLOWSTONE = Reflect.hasClass("net.glowstone.GlowServer");

  private Servers() {}

  public static boolean isFolia() {
    return Reflect.hasClass("io.papermc.paper.threadedregions.RegionizedServer");
  }

  static boolean isGlowstone() {
    return GLOWSTONE;
  }

  /** The share of each tick that is used; 0 where the server does not say. */
  public static double load(Server server) {
    return TICK_TIMES ? server.getAverageTickTime() / TICK_MILLIS : 0;
  }

  /** Every server has this getter, but only Paper's API names it. */
  public static CommandMap commandMap(Server server) {
    return (CommandMap)
        Reflect.get(server.getClass(), server, "getCommandMap")
            .orElseThrow(() -> new IllegalStateException("This server has no command map"));
  }

  /** The server's own table of commands by label, which may be changed. */
  @SuppressWarnings("unchecked")
  public static Map<String, Command> commandsByLabel(Server server) {
    CommandMap map = commandMap(server);
    return Reflect.has(CommandMap.class, "getKnownCommands")
        ? map.getKnownCommands()
        : (Map<String, Command>) Reflect.field(SimpleCommandMap.class, map, "knownCommands").get();
  }

  /** From 1.13 a client is sent the commands, from a tree that the server must first rebuild. */
  public static void announceCommands(Server server) {
    Reflect.method(server.getClass(), "syncCommands").ifPresent(it -> Reflect.call(it, server));
  }

  /** Where the server has an off hand, keeps such items out of it. */
  public static void guardOffHand(Plugin plugin, Predicate<ItemStack> stays) {
    if (Reflect.hasClass("org.bukkit.event.player.PlayerSwapHandItemsEvent")) {
      plugin.getServer().getPluginManager().registerEvents(new OffHand(stays), plugin);
    }
  }

  /**
   * Where the server completes commands on threads that may wait, asks {@code completer} there. It
   * is given the typed line, and answers with nothing for a command that is not its own.
   */
  public static void completeOffThread(
      Plugin plugin, BiFunction<Player, String, Optional<List<String>>> completer) {
    if (Reflect.hasClass("com.destroystokyo.paper.event.server.AsyncTabCompleteEvent")) {
      plugin.getServer().getPluginManager().registerEvents(new AsyncTab(completer), plugin);
    }
  }

  private static final class OffHand implements Listener {
    private final Predicate<ItemStack> stays;

    OffHand(Predicate<ItemStack> stays) {
      this.stays = stays;
    }

    @EventHandler(ignoreCancelled = true)
    public void onSwap(PlayerSwapHandItemsEvent event) {
      event.setCancelled(stays.test(event.getOffHandItem()));
    }
  }

  private static final class AsyncTab implements Listener {
    private final BiFunction<Player, String, Optional<List<String>>> completer;

    AsyncTab(BiFunction<Player, String, Optional<List<String>>> completer) {
      this.completer = completer;
    }

    @EventHandler(ignoreCancelled = true)
    public void onTab(AsyncTabCompleteEvent event) {
      if (event.isAsynchronous() && event.getSender() instanceof Player) {
        completer
            .apply((Player) event.getSender(), event.getBuffer())
            .ifPresent(
                options -> {
                  event.setCompletions(options);
                  event.setHandled(true);
                });
      }
    }
  }
}
