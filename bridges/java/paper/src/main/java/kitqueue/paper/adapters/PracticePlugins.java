package kitqueue.paper.adapters;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import kitqueue.client.practice.Adapter;
import kitqueue.client.practice.Internals;
import kitqueue.client.practice.KnownPlugin;
import kitqueue.client.practice.Watch;
import kitqueue.paper.api.Kitqueue;
import org.bukkit.Bukkit;
import org.bukkit.event.EventHandler;
import org.bukkit.event.EventPriority;
import org.bukkit.event.Listener;
import org.bukkit.event.player.PlayerQuitEvent;
import org.bukkit.event.server.PluginDisableEvent;
import org.bukkit.event.server.PluginEnableEvent;
import org.bukkit.plugin.Plugin;
import org.bukkit.plugin.PluginManager;

/** Follows the practice plugins as they are enabled and disabled. */
public final class PracticePlugins implements Listener {
  private final Plugin own;
  private final PluginManager plugins;
  private final Kitqueue kitqueue;
  private final PracticeSettings settings;
  private final Map<Plugin, Claims> claims = new HashMap<>();
  private final Map<Plugin, PracticeProvider> providers = new HashMap<>();

  private PracticePlugins(Plugin own, Kitqueue kitqueue, PracticeSettings settings) {
    this.own = own;
    this.plugins = own.getServer().getPluginManager();
    this.kitqueue = kitqueue;
    this.settings = settings;
  }

  public static void install(Plugin own, Kitqueue kitqueue, PracticeSettings settings) {
    new PracticePlugins(own, kitqueue, settings).start();
  }

  /**
   * Whether a plugin here would cancel every hit in the built-in arenas, which must then stay
   * closed.
   */
  public static boolean stopOtherFights() {
    return Arrays.stream(Bukkit.getPluginManager().getPlugins())
        .filter(Plugin::isEnabled)
        .anyMatch(plugin -> identify(plugin).filter(KnownPlugin::stopsOtherFights).isPresent());
  }

  @EventHandler
  public void onEnable(PluginEnableEvent event) {
    consider(event.getPlugin());
  }

  /** Runs first, to report the matches that are already won before the rest are interrupted. */
  @EventHandler(priority = EventPriority.LOWEST)
  public void onDisable(PluginDisableEvent event) {
    claims.remove(event.getPlugin());
    if (event.getPlugin() == own) {
      providers.values().forEach(PracticeProvider::settle);
    } else if (providers.containsKey(event.getPlugin())) {
      providers.remove(event.getPlugin()).settle();
    }
  }

  @EventHandler(priority = EventPriority.MONITOR)
  public void onQuit(PlayerQuitEvent event) {
    claims.values().forEach(each -> each.forget(event.getPlayer()));
  }

  private void start() {
    plugins.registerEvents(this, own);
    for (Plugin plugin : plugins.getPlugins()) {
      consider(plugin);
    }
    // The plugins have no event for most changes. Asking every tick keeps a match from starting
    // for a player whose other fight has only just begun.
    Runnable watch = () -> claims.values().forEach(Claims::update);
    own.getServer().getScheduler().runTaskTimer(own, watch, 1, 1);
  }

  private void consider(Plugin plugin) {
    if (!plugin.isEnabled() || claims.containsKey(plugin)) {
      return;
    }
    KnownPlugin known = identify(plugin).orElse(null);
    if (known != null) {
      adopt(plugin, known);
    } else if (KnownPlugin.isKnownName(plugin.getName())) {
      String problem =
          "This %s (%s) is not one that kitqueue knows, so its fighters may be matched.";
      own.getLogger()
          .warning(String.format(problem, plugin.getName(), plugin.getDescription().getMain()));
    }
  }

  private static Optional<KnownPlugin> identify(Plugin plugin) {
    return KnownPlugin.find(plugin.getName(), plugin.getDescription().getMain());
  }

  private void adopt(Plugin plugin, KnownPlugin known) {
    Logger log = own.getLogger();
    String version = plugin.getDescription().getVersion();
    String title = plugin.getName() + " " + version;
    Internals internals = new Internals(plugin.getClass().getClassLoader());
    boolean vouchedFor = settings.tryVersions.contains(version);
    log.info("Found " + title + ".");
    if (known.stopsOtherFights()) {
      log.info(
          title + " allows no damage outside its own matches, so kitqueue's arenas are closed.");
    }
    Watch watch = Watch.of(known, plugin, internals, title, vouchedFor, log);
    claims.put(plugin, new Claims(plugin, watch, kitqueue));
    if (!settings.enabled || !known.hasAdapter()) {
      return;
    }
    try {
      Adapter adapter = known.adapt(plugin, internals, version, settings.tryVersions);
      PracticeProvider provider = new PracticeProvider(plugin, adapter, settings.kits, log);
      providers.put(plugin, provider);
      log.info(title + " runs the matches of the kits that it has.");
      kitqueue.provideFights(plugin, provider);
    } catch (Adapter.Refusal e) {
      log.warning(title + " will host nothing: " + e.getMessage() + ".");
    } catch (RuntimeException | LinkageError e) {
      log.log(Level.WARNING, title + " will host nothing: " + e, e);
    }
  }
}
