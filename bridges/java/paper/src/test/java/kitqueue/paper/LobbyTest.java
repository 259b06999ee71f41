package kitqueue.paper;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.destroystokyo.paper.event.server.AsyncTabCompleteEvent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kitqueue.client.Fight;
import kitqueue.client.Match;
import kitqueue.client.PlayerState;
import kitqueue.paper.api.FightProvider;
import kitqueue.paper.arena.Belongings;
import kitqueue.paper.compat.Stacks;
import kitqueue.paper.hooks.Placeholders;
import org.bukkit.ChatColor;
import org.bukkit.GameMode;
import org.bukkit.Location;
import org.bukkit.Material;
import org.bukkit.block.Block;
import org.bukkit.block.BlockFace;
import org.bukkit.boss.BossBar;
import org.bukkit.command.Command;
import org.bukkit.command.CommandSender;
import org.bukkit.event.block.Action;
import org.bukkit.event.block.BlockBreakEvent;
import org.bukkit.event.inventory.InventoryType;
import org.bukkit.event.player.PlayerCommandPreprocessEvent;
import org.bukkit.event.player.PlayerDropItemEvent;
import org.bukkit.event.player.PlayerInteractEvent;
import org.bukkit.inventory.ItemStack;
import org.bukkit.plugin.Plugin;
import org.junit.jupiter.api.Test;
import org.mockbukkit.mockbukkit.MockBukkit;
import org.mockbukkit.mockbukkit.simulate.entity.PlayerSimulation;

class LobbyTest extends OnMockServer {
  @Test
  void theLobbyItemOpensAMenuWhoseItemsStayPut() {
    ItemStack item = bob.getInventory().getItem(0);
    assertFalse(new PlayerDropItemEvent(bob, world.dropItem(bob.getLocation(), item)).callEvent());
    new PlayerInteractEvent(bob, Action.RIGHT_CLICK_AIR, item, null, BlockFace.SELF).callEvent();
    until(() -> bob.getOpenInventory().getType() == InventoryType.CHEST);
    if (slotOf("Sumo") < 0) {
      assertTrue(new PlayerSimulation(bob).simulateInventoryClick(slotOf("Duels")).isCancelled());
      until(() -> slotOf("Sumo") >= 0);
    }
    assertTrue(new PlayerSimulation(bob).simulateInventoryClick(slotOf("Sumo")).isCancelled());
    until(() -> ChatColor.stripColor(bob.actionBar).contains("In queue - Sumo"));
  }

  @Test
  void othersSeeAFullBossBarWhileSomeoneWaits() {
    bob.performCommand("queue sumo");
    until(() -> !server.bars.isEmpty());
    BossBar bar = server.bars.getFirst();
    assertTrue(bar.getTitle().contains("Bob"));
    assertEquals(1, bar.getProgress());
    assertEquals(List.of(List.of(ann)), server.bars.stream().map(BossBar::getPlayers).toList());
    bob.performCommand("kitqueue:lq");
    until(() -> bar.getPlayers().isEmpty());
  }

  @Test
  void tabIsAnsweredOffTheMainThread() {
    AsyncTabCompleteEvent tab = new AsyncTabCompleteEvent(bob, "/Q su", true, null);
    until(
        () -> {
          CompletableFuture<?> handled = CompletableFuture.runAsync(tab::callEvent);
          until(handled::isDone);
          return !tab.getCompletions().isEmpty();
        });
    assertEquals(List.of("sumo"), tab.getCompletions());
  }

  @Test
  void tabIsAlsoAnsweredOnTheMainThread() {
    Command queue = server.getCommandMap().getCommand("q");
    until(() -> queue.tabComplete(bob, "q", new String[] {"su"}).equals(List.of("sumo")));
  }

  @Test
  void anotherPluginKeepsItsNamesAndAliases() {
    server.getPluginManager().disablePlugin(plugin);
    Command theirs =
        new Command("group", "", "", List.of("party", "q", "forfeit")) {
          @Override
          public boolean execute(CommandSender sender, String label, String[] args) {
            return true;
          }
        };
    server.getCommandMap().register("practice", theirs);
    enable();
    // As a plugin that registers late would, by force.
    server.getCommandMap().getKnownCommands().put("stats", theirs);
    assertEquals("party", server.getCommandMap().getCommand("kitqueue:party").getName());
    assertTrue(
        log.stream().anyMatch(line -> line.contains("/forfeit, /party, /q.")), log::toString);
    server.getPluginManager().disablePlugin(plugin);
    for (String label : List.of("party", "q", "forfeit", "stats")) {
      assertEquals(theirs, server.getCommandMap().getCommand(label));
    }
    assertNull(server.getCommandMap().getCommand("queue"));
  }

  @Test
  void commandsIgnoreLetterCase() {
    PlayerCommandPreprocessEvent typed = new PlayerCommandPreprocessEvent(bob, "/STATS Ann");
    typed.callEvent();
    assertEquals("/stats Ann", typed.getMessage());
  }

  @Test
  void aTransferGoesToTheProxyOrSaysThatThereIsNone() {
    new PaperPlatform(plugin, null, null, null, null, null, new Belongings(null, null, null))
        .transfer(bob.getUniqueId(), "arena");
    assertEquals(List.of("BungeeCord \0\7Connect\0\5arena"), bob.toProxy);
    assertTrue(log.getLast().contains("No proxy listens"));
  }

  @Test
  void theDaemonsPermissionsGetTheirDefaults() {
    assertTrue(bob.hasPermission("kitqueue.queue"));
    assertFalse(bob.hasPermission("kitqueue.admin.lock"));
    assertTrue(ann.hasPermission("kitqueue.admin.lock"));
  }

  @Test
  void aClaimEmptiesTheQueueAndEndsWithItsPlugin() {
    Plugin practice = MockBukkit.createMockPlugin();
    bob.performCommand("queue sumo");
    await(bob, "kits", "Sumo");
    kitqueue.claim(practice, bob);
    assertNull(bob.getInventory().getItem(0));
    await(bob, "kits", "");
    server.getPluginManager().disablePlugin(practice);
    until(() -> bob.getInventory().getItem(0) != null);
  }

  @Test
  void theLobbyIsSafeExceptInAPvpZone() {
    putLobbyItemAway(ann);
    assertTrue(hit(ann, bob, 1).isCancelled());
    kitqueue.claim(MockBukkit.createMockPlugin(), bob, PlayerState.PVP_ZONE);
    assertFalse(hit(ann, bob, 1).isCancelled());
  }

  @Test
  void aManagedLobbyKeepsItsBlocksFromAllButCreativeMode() {
    Block floor = world.getBlockAt(0, 9, 0);
    assertFalse(new BlockBreakEvent(floor, bob).callEvent());
    Location above = floor.getLocation().add(0, 1, 0);
    assertTrue(new PlayerSimulation(bob).simulateBlockPlace(Material.DIRT, above).isCancelled());
    bob.setGameMode(GameMode.CREATIVE);
    assertTrue(new BlockBreakEvent(floor, bob).callEvent());
  }

  @Test
  void anExtraItemLeavesTheQueue() {
    bob.performCommand("queue sumo");
    until(() -> lobbyItems().size() == 2);
    ItemStack leave = lobbyItems().getLast();
    new PlayerInteractEvent(bob, Action.RIGHT_CLICK_AIR, leave, null, BlockFace.SELF).callEvent();
    until(() -> lobbyItems().size() == 1);
    await(bob, "kits", "");
  }

  @Test
  void theConsoleRunsTheDaemonsCommands() {
    server.dispatchCommand(server.getConsoleSender(), "kitqueue");
    until(() -> log.stream().anyMatch(line -> line.contains("/kitqueue lock - ")));
  }

  @Test
  void aPracticePluginRunsItsOwnFights() {
    Practice practice = new Practice();
    kitqueue.provideFights(MockBukkit.createMockPlugin(), practice);
    kitqueue.command(ann, "/queue sumo");
    kitqueue.command(bob, "/queue sumo");
    until(() -> practice.calls.contains("start"));
    assertHasOwnThings(bob);
    assertFalse(hit(ann, bob, 1).isCancelled());
    practice.match.finish(
        practice.match.sideOf(bob.getUniqueId()) == 0 ? List.of(1, 2) : List.of(2, 1));
    assertEquals(List.of("start", "release", "release", "close"), practice.calls);
    await(bob, "wins_sumo", "1");
  }

  @Test
  void placeholdersAreEmptyUntilTheDaemonAnswers() {
    Placeholders placeholders = new Placeholders(kitqueue, "1");
    assertEquals("", placeholders.onRequest(bob, "rating_sumo"));
    until(() -> placeholders.onRequest(bob, "rating_sumo").equals("1000"));
    assertNull(placeholders.onRequest(bob, "nonsense"));
  }

  @Test
  void playersAreToldWhenTheDaemonIsDown() throws IOException {
    daemon.kill();
    until(() -> !kitqueue.isConnected());
    bob.performCommand("queue");
    assertTrue(chat(bob).contains("unreachable"));
    daemon.start();
    until(kitqueue::isConnected);
  }

  private List<ItemStack> lobbyItems() {
    return Stream.of(bob.getInventory().getContents()).filter(Stacks::isLobbyItem).toList();
  }

  private int slotOf(String name) {
    ItemStack[] items = bob.getOpenInventory().getTopInventory().getContents();
    return IntStream.range(0, items.length)
        .filter(
            slot ->
                items[slot] != null
                    && plain(items[slot].getItemMeta().displayName()).contains(name))
        .findFirst()
        .orElse(-1);
  }

  private static final class Practice implements FightProvider, Fight {
    final List<String> calls = new ArrayList<>();
    Match match;

    @Override
    public boolean hosts(String kit) {
      return kit.equals("sumo");
    }

    @Override
    public CompletionStage<Fight> host(Match ordered) {
      match = ordered;
      return CompletableFuture.completedFuture(this);
    }

    @Override
    public void start() {
      calls.add("start");
    }

    @Override
    public void quit(UUID player) {
      calls.add("quit");
    }

    @Override
    public void release(UUID player) {
      calls.add("release");
    }

    @Override
    public void close() {
      calls.add("close");
    }
  }
}
