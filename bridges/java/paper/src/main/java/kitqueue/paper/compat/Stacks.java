package kitqueue.paper.compat;

import com.cryptomorin.xseries.XEnchantment;
import com.cryptomorin.xseries.XMaterial;
import com.cryptomorin.xseries.XPotion;
import com.cryptomorin.xseries.inventory.XInventoryView;
import com.google.common.collect.ImmutableMultimap;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import kitqueue.venue.Loadout;
import kitqueue.venue.Potion;
import org.bukkit.Bukkit;
import org.bukkit.Material;
import org.bukkit.NamespacedKey;
import org.bukkit.Registry;
import org.bukkit.configuration.InvalidConfigurationException;
import org.bukkit.configuration.file.YamlConfiguration;
import org.bukkit.enchantments.Enchantment;
import org.bukkit.entity.Player;
import org.bukkit.inventory.Inventory;
import org.bukkit.inventory.InventoryHolder;
import org.bukkit.inventory.ItemFlag;
import org.bukkit.inventory.ItemStack;
import org.bukkit.inventory.PlayerInventory;
import org.bukkit.inventory.meta.ItemMeta;
import org.bukkit.inventory.meta.PotionMeta;
import org.bukkit.persistence.PersistentDataType;
import org.bukkit.potion.PotionEffectType;

/** Items and inventories. */
public final class Stacks {
  /** The slots of the hotbar and the three rows above it. */
  public static final int POCKETS = 36;

  private static final boolean DATA = Reflect.has(ItemMeta.class, "getPersistentDataContainer");
  private static final boolean COMPONENTS =
      Reflect.has(ItemMeta.class, "setMaxStackSize", Integer.class);
  private static final boolean BYTES =
      Reflect.has(ItemStack.class, "serializeItemsAsBytes", ItemStack[].class);
  private static final boolean LIVE_HOLDERS =
      Reflect.has(Inventory.class, "getHolder", boolean.class);

  /** Items had other names before 1.13. XSeries knows them, if the server names its Minecraft. */
  private static final boolean TRANSLATES =
      !Worlds.BLOCK_DATA && Bukkit.getVersion().contains("MC: ");

  private static final int LARGEST_STACK = 99;
  private static final int OLD_TITLE_LENGTH = 32;

  /**
   * A blank in a style that nobody would type, to end a name where an item can hold no data of
   * ours.
   */
  private static final String MARK = "§0§k ";

  private Stacks() {}

  /** Returns one of the item with that modern id. Empty if this server has no such item. */
  public static Optional<ItemStack> named(String id) {
    String name = id.toUpperCase(Locale.ROOT);
    Optional<ItemStack> stack =
        TRANSLATES
            ? XMaterial.matchXMaterial(name).map(XMaterial::parseItem)
            : Optional.ofNullable(Material.getMaterial(name))
                .filter(it -> !Worlds.BLOCK_DATA || !it.isLegacy() && it.isItem())
                .map(ItemStack::new);
    if (!stack.isPresent() && Servers.isGlowstone()) {
      stack = Optional.ofNullable(GlowstoneItems.renamed(name));
    }
    return stack.filter(it -> it.getType() != Material.AIR);
  }

  /** Finds an enchantment by its modern name, if this server has it. */
  public static Optional<Enchantment> enchantment(String name) {
    return XEnchantment.of(name).map(XEnchantment::get);
  }

  /** Returns the bottle or the arrow with the potion in it. */
  public static ItemStack fill(ItemStack stack, Potion potion, boolean splash) {
    if (COMPONENTS) {
      PotionMeta meta = (PotionMeta) stack.getItemMeta();
      meta.setBasePotionType(Registry.POTION.get(NamespacedKey.minecraft(potion.name)));
      stack.setItemMeta(meta);
    } else if (Material.getMaterial("SPLASH_POTION") != null) {
      // From 1.9 to 1.20.4 the potion is a tag, and the API that set it is being removed.
      return Bukkit.getUnsafe()
          .modifyItemStack(stack, "{Potion:\"minecraft:" + potion.name + "\"}");
    } else {
      stack.setDurability(potion.damageValue(splash));
    }
    return stack;
  }

  /** Leaves only the name and lore in the tooltip, and lets any item show the count. */
  public static void makeIcon(ItemMeta meta, int count, boolean glows) {
    meta.addItemFlags(ItemFlag.values());
    if (COMPONENTS) {
      meta.setEnchantmentGlintOverride(glows);
      meta.setMaxStackSize(count > 1 ? Math.min(count, LARGEST_STACK) : null);
      // From 1.20.5 the flag no longer hides the attributes that a weapon has by default.
      meta.setAttributeModifiers(ImmutableMultimap.of());
    } else if (glows) {
      meta.addEnchant(Enchantment.LURE, 1, true);
    }
  }

  /** Call it once the item has its name. */
  public static void markLobbyItem(ItemMeta meta) {
    if (DATA) {
      meta.getPersistentDataContainer().set(lobbyKey(), PersistentDataType.BYTE, (byte) 1);
    } else {
      meta.setDisplayName(meta.getDisplayName() + MARK);
    }
  }

  public static boolean isLobbyItem(ItemStack stack) {
    if (stack == null || !stack.hasItemMeta()) {
      return false;
    }
    ItemMeta meta = stack.getItemMeta();
    return DATA
        ? meta.getPersistentDataContainer().has(lobbyKey(), PersistentDataType.BYTE)
        : meta.hasDisplayName() && meta.getDisplayName().endsWith(MARK);
  }

  /** Returns the inventory's holder, without the copy of a chest that Paper would make. */
  public static InventoryHolder holderOf(Inventory inventory) {
    return LIVE_HOLDERS ? inventory.getHolder(false) : inventory.getHolder();
  }

  /** The upper half of the player's screen. A view was a class, and became an interface in 1.21. */
  public static Inventory openTo(Player player) {
    return XInventoryView.of(player.getOpenInventory()).getTopInventory();
  }

  /** Old servers refuse a long title. */
  public static String fitTitle(String title) {
    return Worlds.BLOCK_DATA || title.length() <= OLD_TITLE_LENGTH
        ? title
        : title.substring(0, OLD_TITLE_LENGTH).replaceFirst("§$", "");
  }

  /** Stores items in the best format that the server has. The armour begins with the boots. */
  public static Loadout pack(ItemStack[] slots, ItemStack[] armour, List<Loadout.Effect> effects) {
    if (BYTES) {
      ItemStack[] all = Arrays.copyOf(slots, Math.max(slots.length, POCKETS + armour.length));
      System.arraycopy(armour, 0, all, POCKETS, armour.length);
      byte[] items = ItemStack.serializeItemsAsBytes(all);
      return new Loadout(Base64.getEncoder().encodeToString(items), null, effects);
    }
    YamlConfiguration yaml = new YamlConfiguration();
    store(yaml, "slots.", slots);
    store(yaml, "armour.", armour);
    return new Loadout(null, yaml.saveToString(), effects);
  }

  /** Stores one stack, for {@link #unpackOne}. */
  public static Loadout packOne(ItemStack stack) {
    return pack(new ItemStack[] {stack}, new ItemStack[0], Collections.emptyList());
  }

  public static ItemStack unpackOne(Loadout loadout) {
    return loadout.items != null ? readBytes(loadout)[0] : load(readYaml(loadout), "slots.", 1)[0];
  }

  /**
   * Reads the items first, so that a failure changes nothing. The answer fills an empty inventory.
   */
  public static Consumer<PlayerInventory> unpack(Loadout loadout) {
    if (loadout.items != null) {
      ItemStack[] items = readBytes(loadout);
      return inventory -> inventory.setContents(items);
    }
    YamlConfiguration yaml = readYaml(loadout);
    return inventory -> {
      inventory.setContents(load(yaml, "slots.", inventory.getContents().length));
      inventory.setArmorContents(load(yaml, "armour.", inventory.getArmorContents().length));
    };
  }

  /** Returns an effect's modern key, whatever this server calls it. */
  public static String keyOf(PotionEffectType type) {
    return Reflect.has(PotionEffectType.class, "getKey")
        ? type.getKey().toString()
        : "minecraft:" + XPotion.of(type).name().toLowerCase(Locale.ROOT);
  }

  /** Finds an effect by its modern key, if this server has it. */
  public static Optional<PotionEffectType> effect(String key) {
    if (Reflect.hasClass("org.bukkit.Registry")
        && Reflect.field(Registry.class, null, "EFFECT").isPresent()) {
      NamespacedKey parsed = NamespacedKey.fromString(key);
      return Optional.ofNullable(parsed == null ? null : Registry.EFFECT.get(parsed));
    }
    return XPotion.of(key.substring(key.indexOf(':') + 1)).map(XPotion::getPotionEffectType);
  }

  private static ItemStack[] readBytes(Loadout loadout) {
    if (!BYTES) {
      throw new IllegalStateException(
          "These items were saved by Paper 1.21 or later, and this server cannot read them");
    }
    return ItemStack.deserializeItemsFromBytes(Base64.getDecoder().decode(loadout.items));
  }

  private static YamlConfiguration readYaml(Loadout loadout) {
    YamlConfiguration yaml = new YamlConfiguration();
    try {
      yaml.loadFromString(loadout.yaml);
    } catch (InvalidConfigurationException e) {
      throw new IllegalStateException("This server cannot read the saved items", e);
    }
    return yaml;
  }

  private static void store(YamlConfiguration yaml, String prefix, ItemStack[] items) {
    for (int slot = 0; slot < items.length; slot++) {
      if (items[slot] != null && items[slot].getType() != Material.AIR) {
        yaml.set(
            prefix + slot,
            Servers.isGlowstone() ? GlowstoneItems.encode(items[slot]) : items[slot]);
      }
    }
  }

  private static ItemStack[] load(YamlConfiguration yaml, String prefix, int size) {
    return IntStream.range(0, size)
        .mapToObj(slot -> prefix + slot)
        .map(
            key ->
                yaml.isString(key)
                    ? GlowstoneItems.decode(yaml.getString(key))
                    : yaml.getItemStack(key))
        .toArray(ItemStack[]::new);
  }

  private static NamespacedKey lobbyKey() {
    return new NamespacedKey("kitqueue", "lobby_item");
  }
}
