package kitqueue.paper;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kitqueue.paper.Gaps.TestPlayer;
import kitqueue.paper.Gaps.TestWorld;
import kitqueue.paper.arena.ScratchWorld;
import kitqueue.paper.compat.Stacks;
import org.bukkit.ChatColor;
import org.bukkit.Location;
import org.bukkit.Material;
import org.bukkit.attribute.Attribute;
import org.bukkit.block.Biome;
import org.bukkit.block.BlockFace;
import org.bukkit.damage.DamageSource;
import org.bukkit.damage.DamageType;
import org.bukkit.enchantments.Enchantment;
import org.bukkit.entity.EnderPearl;
import org.bukkit.entity.Item;
import org.bukkit.entity.Player;
import org.bukkit.event.Event;
import org.bukkit.event.block.Action;
import org.bukkit.event.block.BlockBreakEvent;
import org.bukkit.event.entity.ProjectileLaunchEvent;
import org.bukkit.event.player.PlayerInteractEvent;
import org.bukkit.inventory.ItemStack;
import org.bukkit.inventory.PlayerInventory;
import org.bukkit.inventory.meta.PotionMeta;
import org.bukkit.potion.PotionEffectType;
import org.bukkit.potion.PotionType;
import org.junit.jupiter.api.Test;

/** The shipped kits in their generated arenas, on a server where nobody has typed /kqsetup. */
class FreshInstallTest extends OnMockServer {
  @Override
  String daemonKits() {
    return "{nodebuff: {}, sumo: {}, boxing: {}, combo: {}, classic: {}}";
  }

  @Override
  boolean isSetUpByHand() {
    return false;
  }

  @Test
  void fightersReturnToWhereTheyStoodInAWorldThatIsLeftAlone() {
    Location stood = new Location(world, 40.5, 70, -3.5, 90, 10);
    bob.teleport(stood);
    putLobbyItemAway(ann);
    assertFalse(hit(ann, bob, 1).isCancelled());
    assertTrue(new BlockBreakEvent(world.getBlockAt(0, 9, 0), bob).callEvent());
    startMatch("sumo", ann, bob);
    assertTrue(bob.getLocation().add(0, -1, 0).getBlock().getType().isSolid());
    forfeit(bob);
    assertEquals(stood, bob.getLocation());
    assertHasOwnThings(bob);
  }

  @Test
  void noDebuffHasItsLoadoutAndAPearlCooldown() {
    bob.setLevel(30);
    startMatch("nodebuff", ann, bob);
    PlayerInventory inventory = bob.getInventory();
    assertEquals(3, inventory.getItem(0).getEnchantmentLevel(Enchantment.SHARPNESS));
    assertEquals(Material.DIAMOND_HELMET, inventory.getHelmet().getType());
    assertEquals(Material.DIAMOND_BOOTS, inventory.getBoots().getType());
    assertEquals(28, inventory.all(Material.SPLASH_POTION).size());
    PotionMeta potion = (PotionMeta) inventory.getItem(4).getItemMeta();
    assertEquals(PotionType.STRONG_HEALING, potion.getBasePotionType());

    assertTrue(mayThrow(bob));
    EnderPearl pearl = bob.getWorld().spawn(bob.getLocation(), EnderPearl.class);
    pearl.setShooter(bob);
    new ProjectileLaunchEvent(pearl).callEvent();
    tick();
    assertEquals(16, bob.getLevel());
    assertTrue(mayThrow(ann));
    server.getScheduler().performTicks(16 * 20 - 2);
    assertFalse(mayThrow(bob));
    assertTrue(chat(bob).contains("another pearl in 1 s"));
    tick();
    assertTrue(mayThrow(bob));
    forfeit(bob);
    assertEquals(30, bob.getLevel());
  }

  @Test
  void combosShortHitDelayEndsWithTheMatch() {
    bob.setMaximumNoDamageTicks(20);
    double usualSpeed = attackSpeed(bob);
    startMatch("combo", ann, bob);
    assertEquals(4, bob.getMaximumNoDamageTicks());
    assertTrue(attackSpeed(bob) > 100);
    assertEquals(1, bob.getPotionEffect(PotionEffectType.SPEED).getAmplifier());
    bob.disconnect();
    assertEquals(20, bob.getMaximumNoDamageTicks());
    assertEquals(usualSpeed, attackSpeed(bob));
  }

  @Test
  void forThreeSecondsAfterTheirReturnFightersNeitherHurtNorAreHurt() {
    TestPlayer cat = join("Cat");
    startMatch("classic", ann, bob);
    hit(ann, bob, 25);
    until(() -> bob.getWorld().equals(world));
    putLobbyItemAway(ann, cat);
    server.getScheduler().performTicks(55);
    assertTrue(hit(ann, bob, 1).isCancelled(), "the winner's late click");
    assertTrue(hit(ann, cat, 1).isCancelled(), "the same click, on a bystander");
    assertTrue(hit(cat, bob, 1).isCancelled());
    assertTrue(bob.simulateDamage(1, DamageSource.builder(DamageType.FALL).build()).isCancelled());
    assertEquals(20, bob.getHealth());
    server.getScheduler().performTicks(5);
    assertFalse(hit(ann, bob, 1).isCancelled());
  }

  @Test
  void theSafetyAfterAReturnDoesNotReachIntoTheNextMatch() {
    TestPlayer cat = join("Cat");
    startMatch("classic", ann, bob);
    forfeit(bob);
    await(ann, "wins_classic", "1");
    startMatch("classic", cat, bob);
    assertFalse(hit(cat, bob, 1).isCancelled());
  }

  @Test
  void theLobbyItemIsNoWeapon() {
    until(() -> Stacks.isLobbyItem(ann.getInventory().getItemInMainHand()));
    assertTrue(hit(ann, bob, 6).isCancelled());
    ann.getInventory().setItem(1, ItemStack.of(Material.IRON_SWORD));
    ann.getInventory().setHeldItemSlot(1);
    assertFalse(hit(ann, bob, 6).isCancelled());
  }

  @Test
  void boxersSeeTheHitCount() {
    startMatch("boxing", ann, bob);
    hit(ann, bob, 7);
    tick();
    assertEquals("Hits: 1 - 0 (first to 100)", ChatColor.stripColor(ann.actionBar));
    assertEquals("Hits: 0 - 1 (first to 100)", ChatColor.stripColor(bob.actionBar));
  }

  @Test
  void aHitOfNoDamageGetsEnoughForPaperToKnockBack() {
    startMatch("sumo", ann, bob);
    double damage = hit(ann, bob, 0).getDamage();
    assertTrue(damage > 0 && damage < 0.01, "" + damage);
  }

  @Test
  void theCopiesCanUnloadAndNeverFreeze() {
    TestWorld scratch = (TestWorld) server.getWorld(ScratchWorld.NAME);
    assertTrue(scratch.isAutoSave());
    assertFalse(scratch.getKeepSpawnInMemory());
    assertEquals(
        List.of(Biome.PLAINS),
        scratch.generator.getDefaultBiomeProvider(scratch).getBiomes(scratch));
  }

  @Test
  void whatIsOnTheCursorComesBackAndAKitsCursorStaysBehind() {
    bob.setItemOnCursor(ItemStack.of(Material.GOLD_INGOT, 7));
    startMatch("classic", ann, bob);
    bob.setItemOnCursor(ItemStack.of(Material.GOLDEN_APPLE, 8));
    forfeit(bob);
    assertTrue(bob.getInventory().contains(Material.GOLD_INGOT, 7));
    assertFalse(bob.getInventory().contains(Material.GOLDEN_APPLE));
    assertEquals(List.of(), onTheFloor());
  }

  @Test
  void whatFindsNoRoomIsKeptUntilTheyAreBack() {
    ItemStack gold = ItemStack.of(Material.GOLD_INGOT, 7);
    IntStream.range(0, bob.getInventory().getSize())
        .forEach(slot -> bob.getInventory().setItem(slot, ItemStack.of(Material.DIRT, 64)));
    bob.setItemOnCursor(gold);
    startMatch("sumo", ann, bob);
    assertEquals(List.of(), onTheFloor());
    forfeit(bob);
    assertEquals(List.of(gold), onTheFloor());
  }

  @Test
  void aPartyFitsAGeneratedArenaAndTooFewSpawnsRefuseOnlyItsMatch() {
    TestPlayer cat = join("Cat");
    for (TestPlayer guest : List.of(bob, cat)) {
      ann.performCommand("party invite " + guest.getName());
      until(() -> chat(guest).contains("invites you"));
      guest.performCommand("party accept Ann");
      until(() -> chat(ann).contains("joined"));
    }
    ann.performCommand("party ffa classic");
    awaitRound(cat);
    assertEquals(3, Stream.of(ann, bob, cat).map(Player::getLocation).distinct().count());
    forfeit(bob);
    forfeit(cat);
    await(ann, "opponent", "");

    buildRing();
    ann.performCommand("party ffa classic");
    until(() -> chat(cat).contains("have 2 spawns at most, and the match needs 3"));
    startMatch("classic", join("Dan"), join("Eve"));
  }

  @Test
  void anOwnersKitAndArenaReplaceTheShippedOnes() {
    buildRing();
    setUp("kit edit classic");
    assertEquals(Material.DIAMOND_SWORD, ann.getInventory().getItem(0).getType());
    ann.getInventory().setItem(0, ItemStack.of(Material.STICK));
    setUp("kit save");
    assertTrue(setUp("status").contains("Kits with a generated arena: sumo."));
    startMatch("classic", ann, bob);
    assertEquals(Material.STICK, bob.getInventory().getItem(0).getType());
    assertEquals(Material.STONE, bob.getLocation().add(0, -1, 0).getBlock().getType());
    forfeit(bob);
    assertEquals("Kit classic is as kits.yml has it again.", setUp("kit delete classic"));
    setUp("kit edit classic");
    assertNotEquals(Material.STICK, ann.getInventory().getItem(0).getType());
  }

  private void forfeit(Player player) {
    player.performCommand("forfeit");
    until(() -> kitqueue.matchOf(player).isEmpty());
  }

  private List<ItemStack> onTheFloor() {
    return world.getEntitiesByClass(Item.class).stream().map(Item::getItemStack).toList();
  }

  private static double attackSpeed(Player player) {
    return player.getAttribute(Attribute.ATTACK_SPEED).getBaseValue();
  }

  private static boolean mayThrow(Player player) {
    ItemStack pearls = player.getInventory().getItem(1);
    PlayerInteractEvent click =
        new PlayerInteractEvent(player, Action.RIGHT_CLICK_AIR, pearls, null, BlockFace.SELF);
    click.callEvent();
    return click.useItemInHand() != Event.Result.DENY;
  }
}
