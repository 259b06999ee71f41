package kitqueue.paper;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Predicate;
import kitqueue.client.Bridge;
import kitqueue.launcher.Launcher;
import kitqueue.paper.adapters.PracticePlugins;
import kitqueue.paper.api.Kitqueue;
import kitqueue.paper.arena.ArenaPool;
import kitqueue.paper.arena.Belongings;
import kitqueue.paper.arena.BoundsListener;
import kitqueue.paper.arena.CombatListener;
import kitqueue.paper.arena.Gauges;
import kitqueue.paper.arena.Homecomings;
import kitqueue.paper.arena.PaperOutfitter;
import kitqueue.paper.arena.ScratchWorld;
import kitqueue.paper.compat.Hud;
import kitqueue.paper.compat.Servers;
import kitqueue.paper.compat.Stacks;
import kitqueue.paper.hooks.Placeholders;
import kitqueue.paper.lobby.Commands;
import kitqueue.paper.lobby.ItemListener;
import kitqueue.paper.lobby.LobbyListener;
import kitqueue.paper.lobby.PaperDisplay;
import kitqueue.venue.JsonFiles;
import kitqueue.venue.Kit;
import kitqueue.venue.KitFile;
import kitqueue.venue.Stashes;
import kitqueue.venue.Venue;
import kitqueue.venue.setup.Steps;
import org.bukkit.Server;
import org.bukkit.World;
import org.bukkit.entity.Player;
import org.bukkit.event.Listener;
import org.bukkit.plugin.ServicePriority;
import org.bukkit.plugin.java.JavaPlugin;

/** Wires the parts together. Not final, because MockBukkit subclasses a plugin to load it. */
public class KitqueuePlugin extends JavaPlugin {
  private final Homecomings homecomings = new Homecomings();
  private JsonFiles files;
  private Hud hud;
  private Belongings belongings;
  private Commands commands;
  private Bridge bridge;
  private Launcher launcher;

  @Override
  public void onEnable() {
    try {
      if (Servers.isFolia()) {
        throw new IOException("Folia has no main thread, which kitqueue needs. Use Paper");
      }
      start(Settings.load(this));
    } catch (IOException e) {
      getLogger().severe("Cannot start: " + e.getMessage());
      getServer().getPluginManager().disablePlugin(this);
    }
  }

  /** Gives fighters their belongings back, which the server then saves with them. */
  @Override
  public void onDisable() {
    if (bridge != null) {
      bridge.close();
      commands.unregister();
      getServer().getOnlinePlayers().forEach(belongings::restore);
    }
    if (launcher != null) {
      launcher.close();
    }
    if (files != null) {
      hud.close();
      files.close();
    }
    bridge = null;
    files = null;
    launcher = null;
  }

  private void start(Settings settings) throws IOException {
    Server server = getServer();
    Path folder = getDataFolder().toPath();
    startOwnDaemon(settings, folder);
    hud = Hud.of(this);
    files = new JsonFiles(getLogger());
    Map<String, Kit> kits = KitFile.load(folder.resolve("kits.yml"), PaperOutfitter::new);
    Venue venue =
        new Venue(folder.resolve("venue.json"), files, kits, name -> server.getWorld(name) != null);
    Stashes stashes = new Stashes(folder.resolve("belongings"), files);
    belongings = new Belongings(venue, stashes, homecomings);
    commands = new Commands(this, () -> bridge, settings.message("nothing-to-forfeit"));
    World scratch = settings.maxMatches == 0 ? null : ScratchWorld.create(server);
    ArenaPool pool = new ArenaPool(this, venue, belongings, scratch, settings::referee);
    Activities activities = new Activities();
    Hosts hosts = new Hosts(venue, pool);
    PaperDisplay display = new PaperDisplay(hud);
    PaperPlatform platform =
        new PaperPlatform(this, settings, venue, activities, hosts, commands, belongings);
    bridge = Bridge.open(settings.bridge, platform, display);

    PresenceListener presence =
        new PresenceListener(this, bridge, display, belongings, activities, hosts);
    listen(presence);
    listenToPlay(settings, venue, pool, activities, display);
    Steps steps = new Steps(venue, bridge::isConnected, platform::kits, hosts::canHost);
    getCommand("kqsetup")
        .setExecutor(new SetupCommand(bridge, steps, belongings, activities.editing));
    Kitqueue service = new Service(bridge, activities, hosts);
    publish(service);
    PracticePlugins.install(this, service, settings.practice);
    for (Player player : server.getOnlinePlayers()) {
      presence.recover(player);
      bridge.playerJoined(player.getUniqueId());
    }
    server.getScheduler().runTaskTimer(this, pool::tick, 1, 1);
    server.getScheduler().runTaskTimer(this, homecomings::tick, 1, 1);
    server.getScheduler().runTaskTimer(this, commands::tick, 1, 1);
    server.getScheduler().runTaskTimer(this, bridge::tick, 1, 1);
  }

  /** This comes first, so that the daemon starts while the server loads the arenas' world. */
  private void startOwnDaemon(Settings settings, Path folder) throws IOException {
    Path jar = getFile().toPath();
    if (!settings.namesDaemon && Launcher.isIn(jar)) {
      launcher = new Launcher(jar, folder, getLogger());
      launcher.start(settings.serverName, settings.bridge);
    } else if (!settings.namesDaemon) {
      getLogger()
          .warning(
              "This small jar carries no daemon. Name yours in config.yml, or replace the jar with"
                  + " the one for this machine, such as kitqueue-linux-amd64.jar.");
    }
    getCommand("kqdaemon").setExecutor(new DaemonCommand(launcher));
  }

  private void listenToPlay(
      Settings settings, Venue venue, ArenaPool pool, Activities activities, PaperDisplay display) {
    Predicate<String> allowedInMatch =
        line -> commands.owns(line) || settings.commandsInMatch.contains(Commands.label(line));
    listen(commands);
    Servers.completeOffThread(this, commands::complete);
    listen(new ItemListener(this, bridge, display));
    Servers.guardOffHand(this, Stacks::isLobbyItem);
    listen(new CombatListener(bridge));
    listen(new BoundsListener(bridge, pool, allowedInMatch, settings.message("command-in-match")));
    listen(
        new LobbyListener(
            this, bridge, venue, homecomings, settings.manageLobby, activities::stateOf));
    listen(belongings);
    Gauges gauges = new Gauges(bridge, hud, settings::message);
    listen(gauges);
    getServer().getScheduler().runTaskTimer(this, gauges::tick, 1, 1);
  }

  private void publish(Kitqueue service) {
    getServer()
        .getServicesManager()
        .register(Kitqueue.class, service, this, ServicePriority.Normal);
    if (getServer().getPluginManager().isPluginEnabled("PlaceholderAPI")) {
      Placeholders.install(service, getDescription().getVersion());
    }
  }

  private void listen(Listener listener) {
    getServer().getPluginManager().registerEvents(listener, this);
  }
}
