package kitqueue.paper;

import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import net.md_5.bungee.api.ChatMessageType;
import net.md_5.bungee.api.chat.BaseComponent;
import org.bukkit.Chunk;
import org.bukkit.Material;
import org.bukkit.World;
import org.bukkit.WorldCreator;
import org.bukkit.attribute.Attribute;
import org.bukkit.block.BlockState;
import org.bukkit.boss.BarColor;
import org.bukkit.boss.BarFlag;
import org.bukkit.boss.BarStyle;
import org.bukkit.boss.BossBar;
import org.bukkit.entity.Player;
import org.bukkit.event.player.PlayerDropItemEvent;
import org.bukkit.generator.ChunkGenerator;
import org.bukkit.inventory.InventoryHolder;
import org.bukkit.inventory.ItemStack;
import org.bukkit.plugin.Plugin;
import org.mockbukkit.mockbukkit.ServerMock;
import org.mockbukkit.mockbukkit.entity.PlayerMock;
import org.mockbukkit.mockbukkit.inventory.ChestInventoryMock;
import org.mockbukkit.mockbukkit.inventory.InventoryMock;
import org.mockbukkit.mockbukkit.world.ChunkMock;
import org.mockbukkit.mockbukkit.world.WorldMock;

/** The few calls that the plugin makes and MockBukkit leaves unimplemented. */
final class Gaps {
  private Gaps() {}

  @SuppressWarnings("unchecked") // Inherited from ServerMock.getBanList.
  static final class TestServer extends ServerMock {
    private final File container;

    /** Where worlds really lie. */
    Path worlds;

    final List<BossBar> bars = new ArrayList<>();

    TestServer(Path container) {
      this.container = container.toFile();
      this.worlds = container;
    }

    @Override
    public File getWorldContainer() {
      return container;
    }

    @Override
    public BossBar createBossBar(String title, BarColor color, BarStyle style, BarFlag... flags) {
      bars.add(super.createBossBar(title, color, style, flags));
      return bars.getLast();
    }

    @Override
    public double getAverageTickTime() {
      return 0;
    }

    @Override
    public InventoryMock createInventory(InventoryHolder owner, int size, String title) {
      return new ChestInventoryMock(owner, size) {
        @Override
        public InventoryHolder getHolder(boolean useSnapshot) {
          return getHolder();
        }
      };
    }

    @Override
    public World createWorld(WorldCreator creator) {
      TestWorld world = new TestWorld(worlds.resolve(creator.name()).toFile());
      world.setName(creator.name());
      world.generator = creator.generator();
      addWorld(world);
      return world;
    }
  }

  static final class TestWorld extends WorldMock {
    final Set<List<Integer>> tickets = new HashSet<>();

    ChunkGenerator generator;
    private final File folder;

    TestWorld(File folder) {
      super(Material.AIR, 0);
      this.folder = folder;
    }

    @Override
    public File getWorldFolder() {
      return folder;
    }

    @Override
    public CompletableFuture<Chunk> getChunkAtAsync(int x, int z) {
      return CompletableFuture.completedFuture(getChunkAt(x, z));
    }

    @Override
    public boolean addPluginChunkTicket(int x, int z, Plugin plugin) {
      return tickets.add(List.of(x, z));
    }

    @Override
    public boolean removePluginChunkTicket(int x, int z, Plugin plugin) {
      return tickets.remove(List.of(x, z));
    }

    @Override
    public ChunkMock getChunkAt(int x, int z) {
      return new ChunkMock(this, x, z) {
        @Override
        public BlockState[] getTileEntities() {
          return new BlockState[0];
        }
      };
    }
  }

  static final class TestPlayer extends PlayerMock {
    final List<String> toProxy = new ArrayList<>();
    String actionBar = "";

    TestPlayer(ServerMock server, String name) {
      super(server, name);
      registerAttribute(Attribute.ATTACK_SPEED);
    }

    @Override
    public Player.Spigot spigot() {
      return new PlayerSpigotMock() {
        @Override
        public void sendMessage(ChatMessageType position, BaseComponent... components) {
          if (position == ChatMessageType.ACTION_BAR) {
            actionBar = BaseComponent.toLegacyText(components);
          } else {
            super.sendMessage(position, components);
          }
        }
      };
    }

    /** Drops what is on the cursor, as a 1.8 server does. MockBukkit would lose it. */
    @Override
    public void closeInventory() {
      ItemStack held = getItemOnCursor();
      if (!held.isEmpty()) {
        setItemOnCursor(null);
        new PlayerDropItemEvent(this, getWorld().dropItem(getLocation(), held)).callEvent();
      }
      super.closeInventory();
    }

    @Override
    public void saveData() {}

    @Override
    public int getProtocolVersion() {
      return 769;
    }

    @Override
    public void sendPluginMessage(Plugin source, String channel, byte[] message) {
      super.sendPluginMessage(source, channel, message);
      toProxy.add(channel + " " + new String(message, StandardCharsets.UTF_8));
    }
  }
}
