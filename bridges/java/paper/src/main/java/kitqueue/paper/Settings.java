package kitqueue.paper;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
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
  final BridgeConfig bridge;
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
    bridge = bridgeConfig(plugin, folder);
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

  /** Bukkit's own loader would log a broken file and carry on with the defaults. */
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
      throw new IOException(file + ": " + e.getMessage(), e);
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

  private BridgeConfig bridgeConfig(JavaPlugin plugin, Path folder) {
    Server server = plugin.getServer();
    String name = yaml.getString("server-name");
    String certificate = yaml.getString("tls-certificate");
    return new BridgeConfig(
            name.isEmpty() ? "paper-" + server.getPort() : name,
            folder.resolve(yaml.getString("secret-file")),
            folder.resolve("outbox"))
        .addresses(yaml.getStringList("daemons"))
        .certificate(certificate.isEmpty() ? null : folder.resolve(certificate))
        .software(server.getName() + " " + server.getBukkitVersion())
        .unreachableText(message("unreachable"))
        .logger(plugin.getLogger());
  }
}
