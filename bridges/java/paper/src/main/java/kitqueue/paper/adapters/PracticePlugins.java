package kitqueue.paper.adapters;

import java.util.HashMap;
import java.util.Map;
import java.util.logging.Level;
import kitqueue.client.practice.Adapter;
import kitqueue.client.practice.Internals;
import kitqueue.client.practice.KnownPlugin;
import kitqueue.paper.api.Kitqueue;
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
  private static final int WATCH_TICKS = 5;

  private final Plugin own;
  private final PluginManager plugins;
  private final Kitqueue kitqueue;
  private final PracticeSettings settings;
  private final Map<Plugin, PracticeProvider> providers = new HashMap<>();

  private PracticePlugins(Plugin own, Kitqueue kitqueue, PracticeSettings settings) {
    this.own = own;
    this.plugins = own.getServer().getPluginManager();
    this.kitqueue = kitqueue;
    this.settings = settings;
  }

  public static void install(Plugin own, Kitqueue kitqueue, PracticeSettings settings) {
    if (settings.enabled) {
      new PracticePlugins(own, kitqueue, settings).start();
    }
  }

  @EventHandler
  public void onEnable(PluginEnableEvent event) {
    consider(event.getPlugin());
  }

  /** First, because the plugin's matches are interrupted next. */
  @EventHandler(priority = EventPriority.LOWEST)
  public void onDisable(PluginDisableEvent event) {
    if (event.getPlugin() == own) {
      providers.values().forEach(PracticeProvider::settle);
    } else if (providers.containsKey(event.getPlugin())) {
      providers.remove(event.getPlugin()).settle();
    }
  }

  @EventHandler(priority = EventPriority.MONITOR)
  public void onQuit(PlayerQuitEvent event) {
    providers.values().forEach(provider -> provider.forget(event.getPlayer()));
  }

  private void start() {
    plugins.registerEvents(this, own);
    for (Plugin plugin : plugins.getPlugins()) {
      consider(plugin);
    }
    Runnable watch = () -> providers.values().forEach(PracticeProvider::watchEveryone);
    own.getServer().getScheduler().runTaskTimer(own, watch, 1, WATCH_TICKS);
  }

  private void consider(Plugin plugin) {
    if (plugin.isEnabled() && !providers.containsKey(plugin)) {
      KnownPlugin.named(plugin.getName()).ifPresent(known -> adopt(plugin, known));
    }
  }

  private void adopt(Plugin plugin, KnownPlugin known) {
    String version = plugin.getDescription().getVersion();
    String title = plugin.getName() + " " + version;
    Internals internals = new Internals(plugin.getClass().getClassLoader());
    try {
      Adapter adapter = known.adapt(plugin, internals, version, settings.tryVersions);
      PracticeProvider provider =
          new PracticeProvider(plugin, adapter, settings.kits, kitqueue, own.getLogger());
      providers.put(plugin, provider);
      own.getLogger().info("Found " + title + ". It runs the matches of the kits that it has.");
      kitqueue.provideFights(plugin, provider);
    } catch (Adapter.Refusal e) {
      own.getLogger().warning(title + " will host nothing: " + e.getMessage() + ".");
    } catch (RuntimeException | LinkageError e) {
      own.getLogger().log(Level.WARNING, title + " will host nothing: " + e, e);
    }
  }
}
