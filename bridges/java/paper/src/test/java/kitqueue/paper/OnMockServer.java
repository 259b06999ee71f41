package kitqueue.paper;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kitqueue.paper.Gaps.TestPlayer;
import kitqueue.paper.Gaps.TestServer;
import kitqueue.paper.api.Kitqueue;
import kitqueue.testing.Await;
import kitqueue.testing.Daemon;
import kitqueue.testing.Logs;
import net.kyori.adventure.text.Component;
import net.kyori.adventure.text.serializer.plain.PlainTextComponentSerializer;
import org.bukkit.GameMode;
import org.bukkit.Location;
import org.bukkit.Material;
import org.bukkit.World;
import org.bukkit.WorldCreator;
import org.bukkit.damage.DamageSource;
import org.bukkit.damage.DamageType;
import org.bukkit.entity.Player;
import org.bukkit.event.entity.EntityDamageEvent;
import org.bukkit.inventory.ItemStack;
import org.bukkit.potion.PotionEffect;
import org.bukkit.potion.PotionEffectType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.junit.jupiter.api.io.TempDir;
import org.mockbukkit.mockbukkit.MockBukkit;
import org.mockbukkit.mockbukkit.entity.PlayerMock;
import org.opentest4j.TestAbortedException;

/** The plugin on MockBukkit, with the real daemon behind it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class OnMockServer {
  private static final String SETTINGS =
      """
      queue: {countdown-seconds: 0, no-clone-extra-delay: 0}
      elo: {anti-boost: {same-ip: false}}
      kits:
      """;

  /** MockBukkit would skip a test that reaches a call it has not implemented. */
  @RegisterExtension
  static final TestExecutionExceptionHandler NO_SKIPS =
      (context, thrown) -> {
        throw thrown instanceof TestAbortedException ? new AssertionError(thrown) : thrown;
      };

  final List<String> log = new CopyOnWriteArrayList<>();
  Path folder;
  TestServer server;
  World world;
  KitqueuePlugin plugin;
  Kitqueue kitqueue;
  Daemon daemon;
  TestPlayer ann;
  TestPlayer bob;
  private int servers;

  @BeforeAll
  void startDaemon(@TempDir Path home) throws IOException {
    daemon = new Daemon(home, SETTINGS + daemonKits().indent(2), "").start();
  }

  @AfterAll
  void stopDaemon() {
    if (daemon != null) {
      daemon.close();
    }
  }

  @BeforeEach
  void startServer(@TempDir Path home) throws IOException {
    folder = home;
    log.clear();
    server = MockBukkit.mock(new TestServer(home));
    world = server.createWorld(new WorldCreator("world"));
    plugin =
        (KitqueuePlugin) server.getPluginManager().loadPlugin(KitqueuePlugin.class, new Object[0]);
    plugin.getLogger().setFilter(Logs.into(log).getFilter());
    configure("");
    if (isSetUpByHand()) {
      Files.writeString(dataFile("kits.yml"), "");
    }
    enable();
    ann = join("Ann");
    bob = join("Bob");
    ann.setOp(true);
    if (isSetUpByHand()) {
      setUpVenue();
    }
  }

  String daemonKits() {
    return "{sumo: {name: Sumo}, bridge: {rounds-to-win: 2}, doubles: {players: 4, team-size: 2}}";
  }

  /** If not, the plugin is as it was installed. */
  boolean isSetUpByHand() {
    return true;
  }

  @AfterEach
  void stopServer() {
    MockBukkit.unmock();
    assertEquals(
        List.of(), log.stream().filter(it -> it.matches("(?s)SEVERE.*|.*daemon says.*")).toList());
  }

  void configure(String more) throws IOException {
    String yaml = "server-name: paper-%d%ndaemons: ['%s']%nsecret-file: '%s'%n%s";
    Files.writeString(
        dataFile("config.yml"),
        yaml.formatted(++servers, daemon.address(), daemon.secretFile(), more));
  }

  Path dataFile(String name) {
    return plugin.getDataFolder().toPath().resolve(name);
  }

  void enable() {
    server.getPluginManager().enablePlugin(plugin);
    kitqueue = server.getServicesManager().load(Kitqueue.class);
    assertNotNull(kitqueue, log::toString);
    until(kitqueue::isConnected);
  }

  TestPlayer join(String name) {
    TestPlayer player = new TestPlayer(server, name);
    player.getInventory().setItem(5, ItemStack.of(Material.DIAMOND, 3));
    server.addPlayer(player);
    tick();
    await(player, "coins", "0");
    return player;
  }

  /** Marks an arena out as docs/kits-and-arenas.md has an owner do it. The floor is at y = 9. */
  void buildRing() {
    for (int x = 0; x <= 20; x++) {
      for (int z = 0; z <= 4; z++) {
        world.getBlockAt(x, 9, z).setType(Material.STONE);
      }
    }
    setUpAt(0, 10, 0, "arena corner ring");
    setUpAt(20, 15, 4, "arena corner ring");
    setUpAt(2, 10, 2, "arena spawn ring");
    assertTrue(setUpAt(18, 10, 2, "arena spawn ring").contains("is ready: 21 x 7 x 5"));
  }

  private void setUpVenue() {
    setUpAt(100, 10, 100, "lobby");
    buildRing();
    for (String kit : List.of("sumo", "bridge", "doubles")) {
      setUp("kit edit " + kit);
      ann.getInventory().setItem(0, ItemStack.of(Material.STICK));
      ann.addPotionEffect(new PotionEffect(PotionEffectType.SPEED, 600, 1));
      assertEquals("Kit " + kit + " is saved.", setUp("kit save"));
    }
  }

  String setUpAt(int x, int y, int z, String line) {
    ann.teleport(new Location(world, x, y, z));
    return setUp(line);
  }

  String setUp(String line) {
    chat(ann);
    ann.performCommand("kqsetup " + line);
    return chat(ann);
  }

  static String chat(PlayerMock player) {
    return Stream.generate(player::nextComponentMessage)
        .takeWhile(Objects::nonNull)
        .map(OnMockServer::plain)
        .collect(Collectors.joining("\n"));
  }

  static String plain(Component text) {
    return text == null ? "" : PlainTextComponentSerializer.plainText().serialize(text);
  }

  void startMatch(String kit, TestPlayer... players) {
    Stream.of(players).forEach(player -> player.performCommand("q " + kit));
    awaitRound(players[0]);
  }

  void awaitRound(Player player) {
    until(
        () ->
            kitqueue
                .refereeOf(player)
                .filter(it -> it.isFighting(player.getUniqueId()))
                .isPresent());
  }

  EntityDamageEvent hit(PlayerMock attacker, PlayerMock victim, double damage) {
    DamageSource.Builder source = DamageSource.builder(DamageType.PLAYER_ATTACK);
    return victim.simulateDamage(
        damage, source.withCausingEntity(attacker).withDirectEntity(attacker).build());
  }

  /** Selects an empty slot, since a blow with the lobby item never lands. */
  static void putLobbyItemAway(Player... players) {
    Stream.of(players).forEach(player -> player.getInventory().setHeldItemSlot(1));
  }

  void assertHasOwnThings(Player player) {
    assertEquals(ItemStack.of(Material.DIAMOND, 3), player.getInventory().getItem(5));
    assertFalse(player.getInventory().contains(Material.STICK));
    assertFalse(player.hasPotionEffect(PotionEffectType.SPEED));
    assertEquals(GameMode.SURVIVAL, player.getGameMode());
  }

  void assertInLobby(Player player) {
    assertHasOwnThings(player);
    assertEquals(new Location(world, 100, 10, 100), player.getLocation());
  }

  void await(Player player, String placeholder, String value) {
    until(
        () -> {
          CompletableFuture<Map<String, String>> reply =
              kitqueue.placeholders(player.getUniqueId());
          until(reply::isDone);
          return value.equals(reply.join().get(placeholder));
        });
  }

  void until(BooleanSupplier condition) {
    Await.until(() -> log + "\n" + daemon.log(), this::tick, condition);
  }

  void tick() {
    server.getScheduler().performOneTick();
    assertTrue(log.stream().noneMatch(line -> line.startsWith("SEVERE")), log::toString);
  }
}
