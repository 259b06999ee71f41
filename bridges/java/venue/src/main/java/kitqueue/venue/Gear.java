package kitqueue.venue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;

/** An item as kits.yml spells it, such as {@code 2 diamond_sword sharpness=3}. */
public final class Gear {
  private static final int MAX_AMOUNT = 36 * 64;
  private static final int MAX_LEVEL = 255;

  public final int amount;

  /** The item's name in today's Minecraft. */
  public final String item;

  /** What is in the bottle, or null if it is no potion. */
  public final Potion potion;

  /** Each enchantment's level, by its name in today's Minecraft. */
  public final Map<String, Integer> enchantments = new LinkedHashMap<>();

  /** Throws an {@link IllegalArgumentException} that says what is wrong with the text. */
  Gear(String text) {
    List<String> words = new ArrayList<>(Arrays.asList(tidy(text).split(" ")));
    boolean counted = words.size() > 1 && words.get(0).matches("[-+\\d].*");
    amount = counted ? number("the amount", words.remove(0), 1, MAX_AMOUNT) : 1;
    item = words.remove(0);
    Potion contents = null;
    for (String word : words) {
      if (word.startsWith("potion=")) {
        contents = new Potion(word.substring("potion=".length()));
      } else {
        readLevel(word, enchantments::put);
      }
    }
    potion = contents;
    if (potion != null && !item.endsWith("potion") && !item.equals("tipped_arrow")) {
      throw new IllegalArgumentException(item + " cannot hold a potion");
    }
  }

  /** Reads {@code name=level}, which is how both enchantments and effects are written. */
  static void readLevel(String text, BiConsumer<String, Integer> taker) {
    String[] halves = tidy(text).split("=", 2);
    if (halves.length < 2) {
      throw new IllegalArgumentException(
          "\"" + text + "\" needs the form name=level, such as sharpness=2 or speed=2");
    }
    taker.accept(halves[0], number("the level of " + halves[0], halves[1], 1, MAX_LEVEL));
  }

  static int number(String what, String text, int least, int most) {
    int value = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          String.format(
              "%s must be a whole number from %s to %s, not \"%s\"", what, least, most, text));
    }
    return value;
  }

  /** Removes what never matters: letter case, spare spaces and Minecraft's own namespace. */
  static String tidy(String text) {
    return text.toLowerCase(Locale.ROOT)
        .replace("minecraft:", "")
        .replaceAll("[\\h\\v]+", " ")
        .replaceAll(" ?= ?", "=")
        .trim();
  }
}
