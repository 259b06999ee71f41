package kitqueue.paper;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Set;
import kitqueue.client.Match;
import kitqueue.paper.Gaps.TestPlayer;
import kitqueue.paper.Gaps.TestWorld;
import kitqueue.paper.api.MatchEndEvent;
import kitqueue.paper.api.MatchStartEvent;
import kitqueue.paper.arena.ScratchWorld;
import kitqueue.testing.Logs;
import org.bukkit.GameMode;
import org.bukkit.Location;
import org.bukkit.Material;
import org.bukkit.NamespacedKey;
import org.bukkit.block.Block;
import org.bukkit.entity.Player;
import org.bukkit.event.entity.EntityRegainHealthEvent;
import org.bukkit.event.entity.EntityRegainHealthEvent.RegainReason;
import org.bukkit.event.inventory.InventoryType;
import org.bukkit.event.player.PlayerCommandPreprocessEvent;
import org.bukkit.inventory.ItemStack;
import org.bukkit.persistence.PersistentDataContainer;
import org.bukkit.persistence.PersistentDataType;
import org.bukkit.potion.PotionEffectType;
import org.junit.jupiter.api.Test;
import org.mockbukkit.mockbukkit.entity.PlayerMock;
import org.mockbukkit.mockbukkit.simulate.entity.PlayerSimulation;

class FightTest extends OnMockServer {
  @Test
  void aMatchIsFoughtInACopyAndEndsWithEveryoneHome() {
    startMatch("sumo", ann, bob);
    assertEquals(ScratchWorld.NAME, ann.getWorld().getName());
    assertEquals(16, ann.getLocation().distance(bob.getLocation()));
    assertEquals(Material.STONE, floorUnder(ann).getType());
    assertEquals(Material.STICK, ann.getInventory().getItem(0).getType());
    assertFalse(ann.getInventory().contains(Material.DIAMOND));
    assertTrue(ann.hasPotionEffect(PotionEffectType.SPEED));
    TestWorld scratch = (TestWorld) ann.getWorld();
    assertEquals(2, scratch.tickets.size());

    hit(ann, bob, 25);
    await(ann, "wins_sumo", "1");
    assertFalse(bob.isDead());
    assertInLobby(ann);
    assertInLobby(bob);
    assertEquals(Material.IRON_SWORD, ann.getInventory().getItem(0).getType());
    assertEquals(Set.of(), scratch.tickets);
    assertEquals(1, fired(MatchStartEvent.class));
    assertEquals(1, fired(MatchEndEvent.class));
  }

  @Test
  void aBusyArenaIsClonedAndAnIdleCopyIsUsedAgain() {
    TestPlayer cat = join("Cat");
    startMatch("sumo", ann, bob);
    Block floor = floorUnder(ann);
    startMatch("sumo", cat, join("Dan"));
    assertTrue(kitqueue.refereeOf(cat).orElseThrow().cloned());
    assertTrue(cat.getLocation().distance(ann.getLocation()) > 1000);

    floor.setType(Material.AIR);
    hit(ann, bob, 25);
    await(ann, "wins_sumo", "1");
    startMatch("sumo", ann, join("Eve"));
    assertFalse(kitqueue.refereeOf(ann).orElseThrow().cloned());
    assertEquals(Material.STONE, floor.getType());
  }

  @Test
  void whatIsBuiltStaysInsideAndIsUndoneBetweenRounds() {
    setUp("kit rules bridge build");
    startMatch("bridge", ann, bob);
    Location middle = ann.getLocation().add(bob.getLocation()).multiply(0.5);
    assertFalse(new PlayerSimulation(ann).simulateBlockPlace(Material.DIRT, middle).isCancelled());
    assertFalse(new PlayerSimulation(ann).simulateBlockBreak(middle.getBlock()).isCancelled());
    assertTrue(new PlayerSimulation(ann).simulateBlockBreak(floorUnder(ann)).isCancelled());
    assertTrue(
        new PlayerSimulation(ann)
            .simulateBlockPlace(Material.DIRT, middle.clone().add(0, 6, 0))
            .isCancelled());

    new PlayerSimulation(ann).simulateBlockPlace(Material.DIRT, middle);
    hit(ann, bob, 25);
    awaitRound(bob);
    assertEquals(Material.AIR, middle.getBlock().getType());
    assertEquals(20, bob.getHealth());
  }

  @Test
  void inSumoHitsAreHarmlessAndFallingLoses() {
    setUp("kit rules sumo no-damage");
    startMatch("sumo", ann, bob);
    assertFalse(hit(ann, bob, 25).isCancelled());
    assertEquals(20, bob.getHealth());
    assertTrue(
        new PlayerSimulation(bob)
            .simulateBlockPlace(Material.DIRT, bob.getLocation())
            .isCancelled());
    new PlayerSimulation(bob).simulatePlayerMove(bob.getLocation().add(0, -2, 0));
    await(ann, "wins_sumo", "1");
  }

  @Test
  void inBoxingTheHundredthHitWins() {
    setUp("kit rules sumo boxing");
    startMatch("sumo", ann, bob);
    for (int count = 0; count < 99; count++) {
      assertFalse(hit(ann, bob, 1).isCancelled());
      server.getScheduler().performTicks(9);
      assertTrue(hit(ann, bob, 1).isCancelled(), "a click while they are immune");
      tick();
    }
    assertTrue(kitqueue.matchOf(bob).isPresent());
    hit(ann, bob, 1);
    await(ann, "wins_sumo", "1");
  }

  @Test
  void teamMatesAreSafeAndTheFallenWatch() {
    startMatch("doubles", ann, bob, join("Cat"), join("Dan"));
    Match match = kitqueue.matchOf(ann).orElseThrow();
    PlayerMock first = (PlayerMock) server.getPlayer(match.sides().get(0).get(0));
    PlayerMock mate = (PlayerMock) server.getPlayer(match.sides().get(0).get(1));
    PlayerMock foe = (PlayerMock) server.getPlayer(match.sides().get(1).get(0));
    assertTrue(hit(first, mate, 1).isCancelled());
    hit(foe, first, 25);
    tick();
    assertEquals(GameMode.SPECTATOR, first.getGameMode());
    hit(foe, mate, 25);
    await(foe, "wins_doubles", "1");
    assertInLobby(first);
  }

  @Test
  void aFighterCannotCarryTheKitOut() {
    startMatch("sumo", ann, bob);
    assertFalse(bob.teleport(world.getSpawnLocation()));
    assertFalse(join("Cat").teleport(bob.getLocation()));
    assertFalse(new PlayerCommandPreprocessEvent(bob, "/ah sell 5").callEvent());
    assertTrue(new PlayerCommandPreprocessEvent(bob, "/MSG Ann gg").callEvent());
    assertTrue(new PlayerCommandPreprocessEvent(bob, "/stats").callEvent());
    bob.openInventory(bob.getEnderChest());
    assertNotEquals(InventoryType.ENDER_CHEST, bob.getOpenInventory().getType());
  }

  @Test
  void aQuitterForfeitsAndIsSavedWithTheirOwnThings() {
    startMatch("sumo", ann, bob);
    bob.disconnect();
    assertHasOwnThings(bob);
    assertEquals(ScratchWorld.NAME, bob.getWorld().getName());
    await(ann, "wins_sumo", "1");
    bob.reconnect();
    assertEquals(ScratchWorld.NAME, bob.getWorld().getName(), "no teleport during the login");
    tick();
    assertInLobby(bob);
  }

  @Test
  void aPlayerSavedMidFightGetsTheirThingsBackAfterACrash() throws IOException {
    startMatch("sumo", ann, bob);
    TestPlayer fromDisk = savedAs(bob);
    Path stash = dataFile("belongings/" + bob.getUniqueId() + ".json");
    until(() -> Files.exists(stash) && Logs.read(stash).contains("\"away\": true"));
    Path copy = Files.copy(stash, stash.resolveSibling(fromDisk.getUniqueId() + ".json"));
    server.addPlayer(fromDisk);
    tick();
    assertInLobby(fromDisk);
    until(() -> !Files.exists(copy));
  }

  @Test
  void whatTheFirstReleaseKeptInAPlayersFileComesBack() {
    String items =
        Base64.getEncoder()
            .encodeToString(ItemStack.serializeItemsAsBytes(bob.getInventory().getContents()));
    startMatch("sumo", ann, bob);
    TestPlayer fromDisk = savedAs(bob);
    PersistentDataContainer data = fromDisk.getPersistentDataContainer();
    data.set(new NamespacedKey("kitqueue", "away"), PersistentDataType.BOOLEAN, true);
    data.set(
        new NamespacedKey("kitqueue", "belongings"),
        PersistentDataType.STRING,
        """
        {"loadout": {"items": "%s", "effects": [{"type": "minecraft:strength", "ticks": 900,
          "amplifier": 0, "particles": true}]}, "mode": "SURVIVAL", "mayFly": false, "health": 12.0,
          "food": 20, "saturation": 5.0, "level": 7, "experience": 0.0}
        """
            .formatted(items));
    server.addPlayer(fromDisk);
    tick();
    assertInLobby(fromDisk);
    assertEquals(7, fromDisk.getLevel());
    assertTrue(fromDisk.hasPotionEffect(PotionEffectType.STRENGTH));
    assertTrue(data.isEmpty());
  }

  @Test
  void aForfeitLosesAndBringsBothHome() {
    bob.performCommand("forfeit");
    assertTrue(chat(bob).contains("You are not in a match."));
    startMatch("bridge", ann, bob);
    assertTrue(new PlayerCommandPreprocessEvent(bob, "/forfeit").callEvent());
    bob.performCommand("forfeit");
    await(ann, "wins_bridge", "1");
    assertInLobby(bob);
  }

  @Test
  void rulesCanStopBlowsAndRegeneration() {
    setUp("kit rules sumo no-hits no-regen");
    startMatch("sumo", ann, bob);
    assertTrue(hit(ann, bob, 1).isCancelled());
    assertFalse(new EntityRegainHealthEvent(bob, 1, RegainReason.SATIATED).callEvent());
    assertTrue(new EntityRegainHealthEvent(bob, 1, RegainReason.MAGIC_REGEN).callEvent());
  }

  @Test
  void aTotemIsLeftToTheServerAndADeathIsUndone() {
    startMatch("sumo", ann, bob);
    bob.getInventory().setItemInOffHand(ItemStack.of(Material.TOTEM_OF_UNDYING));
    assertFalse(hit(ann, bob, 25).isCancelled());
    await(ann, "wins_sumo", "1");
    assertFalse(bob.isDead());
    assertInLobby(bob);
  }

  @Test
  void stoppingThePluginSendsFightersHomeAndReportsTheMatchLater() {
    startMatch("bridge", ann, bob);
    server.getPluginManager().disablePlugin(plugin);
    assertInLobby(ann);
    assertFalse(ann.getInventory().contains(Material.IRON_SWORD));
    assertEquals(1, dataFile("outbox").toFile().list().length);
    enable();
    until(() -> dataFile("outbox").toFile().list().length == 0);
    assertTrue(setUp("status").contains("Kits hosted here: sumo, bridge, doubles."));
  }

  private TestPlayer savedAs(Player fighter) {
    TestPlayer saved = new TestPlayer(server, "Saved");
    saved.getInventory().setContents(fighter.getInventory().getContents());
    saved.setLocation(fighter.getLocation());
    return saved;
  }

  private static Block floorUnder(Player player) {
    return player.getLocation().add(0, -1, 0).getBlock();
  }

  private long fired(Class<?> type) {
    return server.getPluginManager().getFiredEvents().filter(type::isInstance).count();
  }
}
