package kitqueue.paper;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import kitqueue.client.Device;
import kitqueue.client.Economy;
import kitqueue.client.Fight;
import kitqueue.client.Match;
import kitqueue.client.Platform;
import kitqueue.client.PlayerInfo;
import kitqueue.client.ProxyMessages;
import kitqueue.client.ServerStatus;
import kitqueue.client.Setup;
import kitqueue.paper.api.MatchEndEvent;
import kitqueue.paper.api.MatchStartEvent;
import kitqueue.paper.arena.Belongings;
import kitqueue.paper.compat.Players;
import kitqueue.paper.compat.Servers;
import kitqueue.paper.hooks.FloodgateDevices;
import kitqueue.paper.hooks.VaultEconomy;
import kitqueue.paper.lobby.Commands;
import kitqueue.venue.Venue;
import org.bukkit.Server;
import org.bukkit.entity.Player;
import org.bukkit.plugin.Plugin;

/** Answers the bridge's questions about this server. */
final class PaperPlatform implements Platform {
  /** From 1.13 a server translates this old name, and knows the channel by no other. */
  private static final String PROXY_CHANNEL = "BungeeCord";

  private final Plugin plugin;
  private final Server server;
  private final Settings settings;
  private final Venue venue;
  private final Activities activities;
  private final Hosts hosts;
  private final Commands commands;
  private final Belongings belongings;
  private final FloodgateDevices devices;
  private List<String> kits = Collections.emptyList();

  PaperPlatform(
      Plugin plugin,
      Settings settings,
      Venue venue,
      Activities activities,
      Hosts hosts,
      Commands commands,
      Belongings belongings) {
    this.plugin = plugin;
    this.server = plugin.getServer();
    this.settings = settings;
    this.venue = venue;
    this.activities = activities;
    this.hosts = hosts;
    this.commands = commands;
    this.belongings = belongings;
    this.devices = new FloodgateDevices(plugin.getLogger());
    server.getMessenger().registerOutgoingPluginChannel(plugin, PROXY_CHANNEL);
  }

  /** The kits that the daemon has. */
  List<String> kits() {
    return kits;
  }

  @Override
  public void setup(Setup setup) {
    kits = setup.kits;
    commands.replace(setup);
  }

  @Override
  public ServerStatus status() {
    return new ServerStatus(venue.isLobby())
        .load(Servers.load(server))
        .capacity(settings.maxMatches)
        .kits(kits.stream().filter(hosts::canHost).collect(Collectors.toList()));
  }

  @Override
  public PlayerInfo describe(UUID id) {
    Player player = Players.byId(id);
    boolean floodgate = server.getPluginManager().isPluginEnabled("floodgate");
    return new PlayerInfo(player.getName())
        .address(player.getAddress())
        .clientVersion(Players.protocol(player))
        .device(floodgate ? devices.of(id) : Device.PC)
        .state(activities.stateOf(player))
        .locale(Players.locale(player))
        .level(player.getLevel())
        .ping(Players.ping(player));
  }

  @Override
  public boolean hasPermission(UUID player, String node, boolean everyoneByDefault) {
    return Players.byId(player).hasPermission(node);
  }

  @Override
  public void transfer(UUID id, String target) {
    Player player = Players.byId(id);
    // A server drops what is on the cursor of a player who leaves it.
    belongings.closeScreen(player);
    // A server silently drops a message on a channel that no proxy has registered.
    if (!player.getListeningPluginChannels().contains(PROXY_CHANNEL)) {
      String problem = "No proxy listens on the BungeeCord channel, so %s cannot be sent to %s";
      plugin.getLogger().warning(String.format(problem, player.getName(), target));
    }
    player.sendPluginMessage(plugin, PROXY_CHANNEL, ProxyMessages.connect(target));
  }

  @Override
  public CompletionStage<Fight> host(Match match) {
    return hosts.host(match);
  }

  @Override
  public Optional<Consumer<String>> console() {
    return settings.runsRewards ? Optional.of(this::runAsConsole) : Optional.empty();
  }

  private void runAsConsole(String line) {
    if (!server.dispatchCommand(server.getConsoleSender(), line)) {
      plugin.getLogger().warning("This server did not understand the reward: " + line);
    }
  }

  @Override
  public Optional<Economy> economy() {
    boolean hasVault = settings.usesVault && server.getPluginManager().isPluginEnabled("Vault");
    return hasVault ? VaultEconomy.find(server) : Optional.empty();
  }

  @Override
  public void matchStarted(Match match) {
    // One who opened the editor just as the match began now holds the match's kit.
    match.players().forEach(activities.editing::remove);
    server.getPluginManager().callEvent(new MatchStartEvent(match));
  }

  @Override
  public void matchEnded(Match match) {
    server.getPluginManager().callEvent(new MatchEndEvent(match));
  }
}
