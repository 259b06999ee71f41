package kitqueue.minestom;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import kitqueue.client.Display;
import kitqueue.client.Item;
import kitqueue.client.Menu;
import net.kyori.adventure.bossbar.BossBar;
import net.kyori.adventure.key.Key;
import net.kyori.adventure.text.Component;
import net.kyori.adventure.text.event.ClickEvent;
import net.kyori.adventure.text.format.TextDecoration;
import net.kyori.adventure.text.serializer.legacy.LegacyComponentSerializer;
import net.kyori.adventure.title.Title;
import net.minestom.server.entity.Player;
import net.minestom.server.inventory.PlayerInventory;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import net.minestom.server.tag.Tag;

final class MinestomDisplay implements Display {
  /** Marks a lobby item with the slot that the daemon named, which need not be where it lies. */
  static final Tag<Integer> LOBBY_ITEM = Tag.Integer("kitqueue_lobby_item");

  private static final Tag<Boolean> EXTRA = Tag.Boolean("kitqueue_extra");

  /** A countdown's titles follow each other too closely to fade in. */
  private static final Title.Times TITLE_TIMES =
      Title.Times.times(Duration.ZERO, Duration.ofMillis(1500), Duration.ofMillis(500));

  private static final Tag<BossBar> TEASER = Tag.Transient("kitqueue_teaser");

  private final Players players;

  MinestomDisplay(Players players) {
    this.players = players;
  }

  @Override
  public void chat(UUID player, String text, String link, String command) {
    ClickEvent click = command == null ? null : ClickEvent.runCommand(command);
    players
        .get(player)
        .sendMessage(read(text).clickEvent(link == null ? click : ClickEvent.openUrl(link)));
  }

  @Override
  public void title(UUID player, String title, String subtitle) {
    players.get(player).showTitle(Title.title(read(title), read(subtitle), TITLE_TIMES));
  }

  @Override
  public void actionBar(UUID player, String text) {
    players.get(player).sendActionBar(read(text));
  }

  @Override
  public void bossBar(UUID id, String text) {
    Player player = players.get(id);
    BossBar bar = player.getTag(TEASER);
    if (text == null) {
      player.removeTag(TEASER);
      player.hideBossBar(bar);
    } else if (bar == null) {
      bar = BossBar.bossBar(read(text), 1, BossBar.Color.YELLOW, BossBar.Overlay.PROGRESS);
      player.setTag(TEASER, bar);
      player.showBossBar(bar);
    } else {
      bar.name(read(text));
    }
  }

  @Override
  public void menu(UUID id, Menu menu) {
    Player player = players.get(id);
    MenuInventory drawn = new MenuInventory(menu, read(menu.title));
    menu.items.forEach(item -> drawn.setItemStack(item.slot, draw(item)));
    if (menu.refresh
        && player.getOpenInventory() instanceof MenuInventory open
        && open.getSize() == drawn.getSize()
        && open.getTitle().equals(drawn.getTitle())) {
      open.copyContents(drawn.getItemStacks());
    } else {
      player.openInventory(drawn);
    }
  }

  @Override
  public void closeMenu(UUID id) {
    if (players.get(id).getOpenInventory() instanceof MenuInventory) {
      players.get(id).closeInventory();
    }
  }

  @Override
  public void hotbar(UUID id, Item item) {
    replaceLobbyItems(id, item == null ? List.of() : List.of(item), false);
  }

  @Override
  public void hotbarExtras(UUID id, List<Item> items) {
    replaceLobbyItems(id, items, true);
  }

  private void replaceLobbyItems(UUID id, List<Item> items, boolean extras) {
    PlayerInventory inventory = players.get(id).getInventory();
    for (int slot = 0; slot < inventory.getSize(); slot++) {
      if (Objects.equals(inventory.getItemStack(slot).getTag(EXTRA), extras)) {
        inventory.setItemStack(slot, ItemStack.AIR);
      }
    }
    for (Item item : items) {
      ItemStack stack = draw(item).withTag(LOBBY_ITEM, item.slot).withTag(EXTRA, extras);
      if (inventory.getItemStack(item.slot).isAir()) {
        inventory.setItemStack(item.slot, stack);
      } else {
        inventory.addItemStack(stack);
      }
    }
  }

  private static ItemStack draw(Item item) {
    Material material = Key.parseable(item.icon) ? Material.fromKey(item.icon) : null;
    return ItemStack.builder(Objects.requireNonNullElse(material, Material.PAPER))
        .amount(item.count)
        .customName(upright(item.name))
        .lore(item.lore.stream().map(MinestomDisplay::upright).toList())
        .glowing(item.glow)
        .hideExtraTooltip()
        .build();
  }

  private static Component upright(String text) {
    return read(text).decorationIfAbsent(TextDecoration.ITALIC, TextDecoration.State.FALSE);
  }

  private static Component read(String text) {
    return LegacyComponentSerializer.legacySection().deserialize(text);
  }
}
