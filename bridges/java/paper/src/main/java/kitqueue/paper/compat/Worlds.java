package kitqueue.paper.compat;

import java.lang.reflect.Method;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.bukkit.GameRule;
import org.bukkit.Location;
import org.bukkit.NamespacedKey;
import org.bukkit.Registry;
import org.bukkit.World;
import org.bukkit.WorldCreator;
import org.bukkit.WorldType;
import org.bukkit.block.Biome;
import org.bukkit.block.Block;
import org.bukkit.block.BlockState;
import org.bukkit.block.Chest;
import org.bukkit.block.Sign;
import org.bukkit.event.player.PlayerBucketEvent;
import org.bukkit.generator.BiomeProvider;
import org.bukkit.generator.ChunkGenerator;
import org.bukkit.generator.WorldInfo;
import org.bukkit.inventory.Inventory;
import org.bukkit.inventory.InventoryHolder;
import org.bukkit.plugin.Plugin;

/** Worlds and their blocks. */
public final class Worlds {
  /** Whether blocks have block data, as from 1.13. Before that, one is a number and four bits. */
  static final boolean BLOCK_DATA = Reflect.has(Block.class, "getBlockData");

  private static final Method SET_NUMBERS =
      Reflect.method(Block.class, "setTypeIdAndData", int.class, byte.class, boolean.class)
          .orElse(null);
  private static final boolean DEPTHS = Reflect.has(World.class, "getMinHeight");
  private static final boolean STATE_COPIES = Reflect.has(BlockState.class, "copy", Location.class);
  private static final boolean BUCKET_BLOCK = Reflect.has(PlayerBucketEvent.class, "getBlock");
  private static final boolean TICKETS =
      Reflect.has(World.class, "getChunkAtAsync", int.class, int.class)
          && Reflect.has(World.class, "addPluginChunkTicket", int.class, int.class, Plugin.class);

  private Worlds() {}

  public static int minHeight(World world) {
    return DEPTHS ? world.getMinHeight() : 0;
  }

  /** Makes {@code to} like {@code from}, without physics. */
  @SuppressWarnings("removal") // Only servers before 1.13 get to getData.
  public static void copyBlock(Block from, Block to) {
    if (BLOCK_DATA) {
      if (!from.getBlockData().equals(to.getBlockData())) {
        to.setBlockData(from.getBlockData(), false);
      }
    } else if (from.getType() != to.getType() || from.getData() != to.getData()) {
      Reflect.call(SET_NUMBERS, to, from.getType().getId(), from.getData(), false);
    }
  }

  /**
   * Copies what a block holds. Before 1.20.4, that is only a container's items or a sign's text.
   */
  public static void copyBlockEntity(BlockState from, Location to) {
    if (STATE_COPIES) {
      from.copy(to).update(true, false);
      return;
    }
    BlockState copy = to.getBlock().getState();
    if (from instanceof InventoryHolder && copy instanceof InventoryHolder) {
      ownInventory(copy).setContents(ownInventory(from).getContents());
    } else if (from instanceof Sign && copy instanceof Sign) {
      String[] lines = ((Sign) from).getLines();
      IntStream.range(0, lines.length).forEach(line -> ((Sign) copy).setLine(line, lines[line]));
      copy.update(true, false);
    }
  }

  /** The block that a bucket fills or empties. */
  public static Block blockOf(PlayerBucketEvent event) {
    return BUCKET_BLOCK
        ? event.getBlock()
        : event.getBlockClicked().getRelative(event.getBlockFace());
  }

  /**
   * On Paper, loads a chunk off the main thread, and keeps it loaded if it is still {@code wanted}
   * then. Elsewhere a chunk is loaded as it is touched.
   */
  public static CompletableFuture<Void> hold(
      Plugin plugin, World world, int x, int z, BooleanSupplier wanted) {
    if (!TICKETS) {
      return CompletableFuture.completedFuture(null);
    }
    // Adding a ticket would load the chunk by itself, but on the main thread.
    return world
        .getChunkAtAsync(x, z)
        .thenRun(
            () -> {
              if (wanted.getAsBoolean()) {
                world.addPluginChunkTicket(x, z, plugin);
              }
            });
  }

  public static void release(Plugin plugin, World world, int x, int z) {
    if (TICKETS) {
      world.removePluginChunkTicket(x, z, plugin);
    } else {
      // An old server unloads a chunk only as a player leaves it, and nobody visits an original.
      world.unloadChunkRequest(x, z);
    }
  }

  /** Lets every chunk unload. A server unloads none of a world that it may not save. */
  public static void letUnload(World world) {
    world.setAutoSave(true);
    Reflect.method(World.class, "setKeepSpawnInMemory", boolean.class)
        .ifPresent(setter -> Reflect.call(setter, world, false));
  }

  /** Stops time, weather, growth, fire and mobs, as far as the server has a rule for each. */
  public static void freeze(World world) {
    setRule(world, "doDaylightCycle", "advance_time", false);
    setRule(world, "doWeatherCycle", "advance_weather", false);
    setRule(world, "doMobSpawning", "spawn_mobs", false);
    setRule(world, "announceAdvancements", "show_advancement_messages", false);
    // The locator bar would point fighters at the other matches.
    setRule(world, "locatorBar", "locator_bar", false);
    setRule(world, "randomTickSpeed", "random_tick_speed", 0);
    if (ruleRegistry().isPresent()) {
      setRule(world, null, "fire_spread_radius_around_player", 0);
    } else {
      setRule(world, "doFireTick", null, false);
    }
  }

  /**
   * Describes an empty world of plains, where no water freezes and no snow falls. Glowstone takes
   * no plugin's generator, so there it is flat.
   */
  public static WorldCreator empty(String name) {
    WorldCreator creator = new WorldCreator(name);
    if (Servers.isGlowstone()) {
      return creator.type(WorldType.FLAT).generateStructures(false);
    }
    boolean optIn = Reflect.has(ChunkGenerator.class, "shouldGenerateNoise");
    return creator.generator(optIn ? new EmptyPlains() : new EmptyChunks());
  }

  /** The rules were renamed, and put in a registry, in 1.21.11. */
  @SuppressWarnings("unchecked")
  private static void setRule(World world, String oldName, String key, Object value) {
    Optional<Object> registry = ruleRegistry();
    if (registry.isPresent()) {
      Object rule = ((Registry<?>) registry.get()).get(NamespacedKey.minecraft(key));
      if (rule != null) {
        world.setGameRule((GameRule<Object>) rule, value);
      }
    } else {
      Reflect.method(World.class, "setGameRuleValue", String.class, String.class)
          .ifPresent(setter -> Reflect.call(setter, world, oldName, value.toString()));
    }
  }

  private static Optional<Object> ruleRegistry() {
    return Reflect.hasClass("org.bukkit.Registry")
        ? Reflect.field(Registry.class, null, "GAME_RULE")
        : Optional.empty();
  }

  private static Inventory ownInventory(BlockState container) {
    return container instanceof Chest
        ? ((Chest) container).getBlockInventory()
        : ((InventoryHolder) container).getInventory();
  }

  /** A fixed spawn saves the server a search for dry land. */
  private static class Nothing extends ChunkGenerator {
    @Override
    public Location getFixedSpawnLocation(World world, Random random) {
      return new Location(world, 0, 0, 0);
    }
  }

  /** From 1.17 a generator adds only what it asks for. */
  private static final class EmptyPlains extends Nothing {
    @Override
    public BiomeProvider getDefaultBiomeProvider(WorldInfo world) {
      return new BiomeProvider() {
        @Override
        public Biome getBiome(WorldInfo info, int x, int y, int z) {
          return Biome.PLAINS;
        }

        @Override
        public List<Biome> getBiomes(WorldInfo info) {
          return Collections.singletonList(Biome.PLAINS);
        }
      };
    }
  }

  @SuppressWarnings("removal") // Only servers before 1.17 load it.
  private static final class EmptyChunks extends Nothing {
    @Override
    public ChunkData generateChunkData(World world, Random random, int x, int z, BiomeGrid biomes) {
      for (int column = 0; column < 16 * 16; column++) {
        biomes.setBiome(column % 16, column / 16, Biome.PLAINS);
      }
      return createChunkData(world);
    }
  }
}
