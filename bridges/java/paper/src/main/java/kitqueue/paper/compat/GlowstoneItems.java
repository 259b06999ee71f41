package kitqueue.paper.compat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Base64;
import org.bukkit.Material;
import org.bukkit.inventory.ItemStack;

/**
 * Items on Glowstone. It cannot read back the YAML that it writes for an enchanted or a named item,
 * so there an item is stored as in a player's file.
 */
final class GlowstoneItems {
  private static final String ITEMS = "net.glowstone.io.nbt.NbtSerialization";
  private static final String NBT = "net.glowstone.util.nbt.";
  private static final int NO_SLOT = -1;

  private GlowstoneItems() {}

  /** XSeries does not start here, so these are the shipped kits' renamed items. Others are null. */
  static ItemStack renamed(String name) {
    switch (name) {
      case "ENCHANTED_GOLDEN_APPLE":
        return new ItemStack(Material.GOLDEN_APPLE, 1, (short) 1);
      case "OAK_PLANKS":
        return new ItemStack(Material.getMaterial("WOOD"));
      case "SPLASH_POTION":
        return new ItemStack(Material.POTION);
      default:
        return null;
    }
  }

  static String encode(ItemStack stack) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Closeable out = open("NBTOutputStream", OutputStream.class, bytes)) {
      Object tag =
          Class.forName(ITEMS)
              .getMethod("writeItem", ItemStack.class, int.class)
              .invoke(null, stack, NO_SLOT);
      out.getClass().getMethod("writeTag", Class.forName(NBT + "Tag")).invoke(out, tag);
    } catch (ReflectiveOperationException | IOException e) {
      throw new IllegalStateException("This server cannot save " + stack, e);
    }
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  static ItemStack decode(String text) {
    InputStream bytes = new ByteArrayInputStream(Base64.getDecoder().decode(text));
    try (Closeable in = open("NBTInputStream", InputStream.class, bytes)) {
      Object tag = in.getClass().getMethod("readCompound").invoke(in);
      return (ItemStack)
          Class.forName(ITEMS).getMethod("readItem", tag.getClass()).invoke(null, tag);
    } catch (ReflectiveOperationException | IOException e) {
      throw new IllegalStateException("This server cannot read items that Glowstone saved", e);
    }
  }

  private static <T> Closeable open(String name, Class<T> type, T bytes)
      throws ReflectiveOperationException {
    return (Closeable) Class.forName(NBT + name).getConstructor(type).newInstance(bytes);
  }
}
