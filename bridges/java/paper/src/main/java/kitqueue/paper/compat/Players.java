package kitqueue.paper.compat;

import com.google.gson.Gson;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kitqueue.venue.Stash;
import org.bukkit.Bukkit;
import org.bukkit.NamespacedKey;
import org.bukkit.attribute.Attribute;
import org.bukkit.attribute.AttributeInstance;
import org.bukkit.entity.Player;
import org.bukkit.entity.Projectile;
import org.bukkit.entity.TNTPrimed;
import org.bukkit.event.entity.EntityDamageByEntityEvent;
import org.bukkit.event.entity.EntityDamageEvent;
import org.bukkit.inventory.ItemStack;
import org.bukkit.inventory.PlayerInventory;
import org.bukkit.persistence.PersistentDataContainer;
import org.bukkit.persistence.PersistentDataType;

/** Reads and changes a player in the ways that differ between servers. */
public final class Players {
  private static final boolean PING = Reflect.has(Player.class, "getPing");
  private static final boolean LOCALE = Reflect.has(Player.class, "getLocale");
  private static final boolean PROTOCOL = Reflect.has(Player.class, "getProtocolVersion");
  private static final boolean DATA = Reflect.has(Player.class, "getPersistentDataContainer");
  private static final boolean SOURCES = Reflect.has(EntityDamageEvent.class, "getDamageSource");
  private static final int OFF_HAND_SLOT = 40;

  /** Minecraft's immunity stops hits for the first half of its ticks, and Glowstone's for all. */
  private static final int IMMUNITY_PER_DELAY = Servers.isGlowstone() ? 1 : 2;

  private static Player quitting;

  private Players() {}

  /** Finds an online player, even one who is logging out, whom Glowstone has forgotten by then. */
  public static Player byId(UUID id) {
    return quitting != null && quitting.getUniqueId().equals(id) ? quitting : Bukkit.getPlayer(id);
  }

  public static void whileQuitting(Player player, Runnable work) {
    Player earlier = quitting;
    quitting = player;
    try {
      work.run();
    } finally {
      quitting = earlier;
    }
  }

  public static boolean isQuitting(Player player) {
    return player == quitting;
  }

  /** A dead player cannot be moved. On Glowstone they must click the button themselves. */
  public static void revive(Player player) {
    if (player.isDead() && !Servers.isGlowstone()) {
      player.spigot().respawn();
    }
  }

  /** The ticks after a hit in which the player takes no other. */
  public static int hitDelay(Player player) {
    return player.getMaximumNoDamageTicks() / IMMUNITY_PER_DELAY;
  }

  public static void setHitDelay(Player player, int ticks) {
    player.setMaximumNoDamageTicks(ticks * IMMUNITY_PER_DELAY);
  }

  /** Returns the attack speed attribute, or null before 1.9, which has no attack cooldown. */
  public static Double attackSpeed(Player player) {
    AttributeInstance speed = attackSpeedOf(player);
    return speed == null ? null : speed.getBaseValue();
  }

  /** Call it only if {@link #attackSpeed} is not null. */
  public static void setAttackSpeed(Player player, double speed) {
    attackSpeedOf(player).setBaseValue(speed);
  }

  private static AttributeInstance attackSpeedOf(Player player) {
    if (Reflect.hasClass("org.bukkit.attribute.Attribute")) {
      for (String name : Arrays.asList("ATTACK_SPEED", "GENERIC_ATTACK_SPEED")) {
        Optional<Object> attribute = Reflect.field(Attribute.class, null, name);
        if (attribute.isPresent()) {
          return player.getAttribute((Attribute) attribute.get());
        }
      }
    }
    return null;
  }

  /** Returns the ping in milliseconds, or 0 where the server does not say. */
  public static int ping(Player player) {
    if (PING) {
      return player.getPing();
    }
    return (Integer)
        Reflect.get(player.getClass(), player, "getHandle")
            .flatMap(handle -> Reflect.field(handle.getClass(), handle, "ping"))
            .orElse(0);
  }

  /** Returns the client's language, or empty text where the server does not say. */
  public static String locale(Player player) {
    return LOCALE
        ? player.getLocale()
        : (String) Reflect.get(Player.Spigot.class, player.spigot(), "getLocale").orElse("");
  }

  /** Returns the client's protocol number, or -1 where the server does not say. */
  public static int protocol(Player player) {
    return PROTOCOL ? player.getProtocolVersion() : -1;
  }

  /** Returns the items in the player's hands. */
  public static Stream<ItemStack> held(Player player) {
    PlayerInventory inventory = player.getInventory();
    return IntStream.of(inventory.getHeldItemSlot(), OFF_HAND_SLOT)
        .filter(slot -> slot < inventory.getSize())
        .mapToObj(inventory::getItem)
        .filter(Objects::nonNull);
  }

  /** Who is behind the damage, such as an arrow's shooter. Null if no player is. */
  public static Player attacker(EntityDamageEvent event) {
    Object cause = null;
    if (SOURCES) {
      cause = event.getDamageSource().getCausingEntity();
    } else if (event instanceof EntityDamageByEntityEvent) {
      cause = ((EntityDamageByEntityEvent) event).getDamager();
      if (cause instanceof Projectile) {
        cause = ((Projectile) cause).getShooter();
      } else if (cause instanceof TNTPrimed) {
        cause = ((TNTPrimed) cause).getSource();
      }
    }
    return cause instanceof Player ? (Player) cause : null;
  }

  /** Takes out what version 0.1.0 of the plugin kept inside the player's own file, if anything. */
  public static Optional<Stash> takeEmbeddedStash(Player player) {
    if (!DATA) {
      return Optional.empty();
    }
    PersistentDataContainer data = player.getPersistentDataContainer();
    NamespacedKey things = new NamespacedKey("kitqueue", "belongings");
    NamespacedKey away = new NamespacedKey("kitqueue", "away");
    String json = data.get(things, PersistentDataType.STRING);
    Stash stash = json == null ? new Stash() : new Gson().fromJson(json, Stash.class);
    stash.away = data.has(away, PersistentDataType.BYTE);
    data.remove(things);
    data.remove(away);
    return json != null || stash.away ? Optional.of(stash) : Optional.empty();
  }
}
