package kitqueue.paper;

import com.google.common.io.ByteStreams;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import kitqueue.client.Arena;
import kitqueue.client.BridgeConfig;
import kitqueue.client.DurableFiles;
import kitqueue.client.Match;
import kitqueue.client.Referee;
import kitqueue.paper.adapters.PracticeSettings;
import kitqueue.paper.lobby.Commands;
import net.kyori.adventure.text.Component;
import net.kyori.adventure.text.serializer.legacy.LegacyComponentSerializer;
import org.bukkit.Server;
import org.bukkit.configuration.ConfigurationSection;
import org.bukkit.configuration.InvalidConfigurationException;
import org.bukkit.configuration.file.YamlConfiguration;
import org.bukkit.plugin.java.JavaPlugin;
import org.yaml.snakeyaml.reader.UnicodeReader;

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
    byte[] shipped;
    try (InputStream in = plugin.getResource("config.yml")) {
      shipped = ByteStreams.toByteArray(in);
    }
    if (!Files.exists(file)) {
      create(file, shipped);
    }
    try {
      YamlConfiguration yaml = parse(Files.readAllBytes(file));
      yaml.setDefaults(parse(shipped));
      check(yaml);
      return new Settings(plugin, yaml, folder);
    } catch (CharacterCodingException e) {
      throw new IOException(file + " is not UTF-8. Save it as that, and restart the server.", e);
    } catch (InvalidConfigurationException | IllegalArgumentException e) {
      String problem = file + ": " + e.getMessage().trim();
      throw new IOException(problem + "\nCorrect that, and restart the server.", e);
    }
  }

  /** Bukkit's own way would leave half a file on a full disk. */
  private static void create(Path file, byte[] content) throws IOException {
    try {
      Files.createDirectories(file.getParent());
      DurableFiles.write(file, content);
    } catch (IOException e) {
      String fix = "See that the disk has room and the server may write there, and restart it.";
      throw new IOException("cannot write " + file + ": " + e.getMessage() + ". " + fix, e);
    }
  }

  /** Given a file, an old server would read it in the system's encoding. */
  private static YamlConfiguration parse(byte[] content)
      throws IOException, InvalidConfigurationException {
    YamlConfiguration yaml = new YamlConfiguration();
    yaml.load(new UnicodeReader(new ByteArrayInputStream(content)));
    return yaml;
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
        throw new IllegalArgumentException(key + " needs " + kindOf(shipped));
      }
    }
    if (yaml.getInt("max-matches") < 0) {
      throw new IllegalArgumentException("max-matches cannot be under 0");
    }
    if (yaml.getInt("time-limit-minutes") < 1) {
      throw new IllegalArgumentException("time-limit-minutes cannot be under 1");
    }
  }

  private static String kindOf(Object shipped) {
    if (shipped instanceof List) {
      return "a list in square brackets, such as [\"one\", \"two\"]";
    }
    if (shipped instanceof ConfigurationSection) {
      return "the keys " + ((ConfigurationSection) shipped).getKeys(false) + " below it";
    }
    return "a value such as " + (shipped instanceof String ? "\"text in quotes\"" : shipped);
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
