package kitqueue.paper;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import kitqueue.client.Arena;
import kitqueue.client.BridgeConfig;
import kitqueue.client.Match;
import kitqueue.client.Referee;
import kitqueue.paper.adapters.PracticeSettings;
import kitqueue.paper.lobby.Commands;
import net.kyori.adventure.text.Component;
import net.kyori.adventure.text.serializer.legacy.LegacyComponentSerializer;
import org.bukkit.Server;
import org.bukkit.configuration.InvalidConfigurationException;
import org.bukkit.configuration.file.YamlConfiguration;
import org.bukkit.plugin.java.JavaPlugin;

/** The plugin's config.yml. */
final class Settings {
  private static final Duration PAUSE_AFTER_KILL = Duration.ofSeconds(2);

  final String serverName;
  final BridgeConfig bridge;

  /** Whether the owner has set up a daemon elsewhere, by its address or by copying its secret. */
  final boolean namesDaemon;

  final int maxMatches;
  private final Duration timeLimit;
  final boolean manageLobby;
  final boolean runsRewards;
  final boolean usesVault;
  final Set<String> commandsInMatch;
  final PracticeSettings practice;
  private final YamlConfiguration yaml;

  private Settings(JavaPlugin plugin, YamlConfiguration yaml, Path folder) {
    this.yaml = yaml;
    String name = yaml.getString("server-name");
    serverName = name.isEmpty() ? "paper-" + plugin.getServer().getPort() : name;
    Path secretFile = folder.resolve(yaml.getString("secret-file"));
    bridge = bridgeConfig(plugin, folder, secretFile);
    List<String> daemons = yaml.getStringList("daemons");
    if (!daemons.isEmpty()) {
      bridge.addresses(daemons);
    }
    namesDaemon = !daemons.isEmpty() || Files.exists(secretFile);
    maxMatches = yaml.getInt("max-matches");
    timeLimit = Duration.ofMinutes(yaml.getInt("time-limit-minutes"));
    manageLobby = yaml.getBoolean("manage-lobby");
    runsRewards = yaml.getBoolean("run-rewards");
    usesVault = yaml.getBoolean("use-vault");
    practice = new PracticeSettings(yaml);
    commandsInMatch =
        yaml.getStringList("commands-in-match").stream()
            .map(Commands::label)
            .collect(Collectors.toSet());
  }

  /** Reads the file, and refuses a broken one, where Bukkit would carry on with the defaults. */
  static Settings load(JavaPlugin plugin) throws IOException {
    Path folder = plugin.getDataFolder().toPath();
    Path file = folder.resolve("config.yml");
    if (!Files.exists(file)) {
      plugin.saveDefaultConfig();
    }
    YamlConfiguration yaml = new YamlConfiguration();
    try (Reader shipped =
        new InputStreamReader(plugin.getResource("config.yml"), StandardCharsets.UTF_8)) {
      // Given a file, an old server would read it in the system's encoding.
      yaml.loadFromString(new String(Files.readAllBytes(file), StandardCharsets.UTF_8));
      yaml.setDefaults(YamlConfiguration.loadConfiguration(shipped));
      check(yaml);
      return new Settings(plugin, yaml, folder);
    } catch (InvalidConfigurationException | IllegalArgumentException e) {
      String fix = "Correct that, or delete the file to get the defaults. Then restart the server.";
      throw new IOException(file + ": " + e.getMessage().trim() + "\n" + fix, e);
    }
  }

  /** One of {@code messages}, with {@code §} codes. */
  String message(String key) {
    Component text =
        LegacyComponentSerializer.legacyAmpersand().deserialize(yaml.getString("messages." + key));
    return LegacyComponentSerializer.legacySection().serialize(text);
  }

  /** A referee who keeps the time limit. */
  Referee referee(Match match, Arena arena) {
    return new Referee(match, arena)
        .pauseAfterKill(PAUSE_AFTER_KILL)
        .timeLimit(
            timeLimit.multipliedBy(match.roundsToWin()),
            message("last-minute"),
            message("time-up"));
  }

  private static void check(YamlConfiguration yaml) {
    for (String key : yaml.getKeys(true)) {
      Object shipped = yaml.getDefaults().get(key);
      if (shipped == null) {
        throw new IllegalArgumentException(
            key + " is not one of " + yaml.getDefaults().getKeys(true));
      }
      if (!shipped.getClass().isInstance(yaml.get(key))) {
        Object example = shipped instanceof String ? "\"text in quotes\"" : shipped;
        throw new IllegalArgumentException(key + " needs a value such as " + example);
      }
    }
    if (yaml.getInt("max-matches") < 0) {
      throw new IllegalArgumentException("max-matches cannot be under 0");
    }
    if (yaml.getInt("time-limit-minutes") < 1) {
      throw new IllegalArgumentException("time-limit-minutes cannot be under 1");
    }
  }

  private BridgeConfig bridgeConfig(JavaPlugin plugin, Path folder, Path secretFile) {
    Server server = plugin.getServer();
    String certificate = yaml.getString("tls-certificate");
    return new BridgeConfig(serverName, secretFile, folder.resolve("outbox"))
        .region(yaml.getString("region"))
        .certificate(certificate.isEmpty() ? null : folder.resolve(certificate))
        .software(server.getName() + " " + server.getBukkitVersion())
        .unreachableText(message("unreachable"))
        .resultTexts(message("won"), message("drawn"))
        .logger(plugin.getLogger());
  }
}
