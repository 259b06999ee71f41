package kitqueue.venue;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import kitqueue.testing.Checkout;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;

class KitFileTest {
  @TempDir Path folder;

  @Test
  void theShippedFileHasThePracticePresetsKits() throws IOException {
    Map<String, Kit> kits = KitFile.load(folder.resolve("kits.yml"), ListingOutfitter::new);
    Path preset = Checkout.ROOT.resolve("daemon/config/presets/practice.yml");
    Map<?, ?> config = (Map<?, ?>) new Yaml().load(Files.readString(preset));
    assertEquals(((Map<?, ?>) config.get("kits")).keySet(), kits.keySet());
    assertEquals(16, kits.get("nodebuff").pearlCooldownSeconds);
    assertEquals(2, kits.get("combo").hitDelayTicks);
    assertEquals(Blueprint.PLATFORM, kits.get("sumo").blueprint);
  }

  @Test
  void anEmptiedFileStaysEmpty() throws IOException {
    assertEquals(Map.of(), load("# None here.\n".getBytes(UTF_8)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pot:\n  rules: [no-regen]\n  items:\n    - 2 bow power=3\n",
        "\uFEFFPot:\r\n  Rules: NO_REGEN\r\n  items: 2  minecraft:Bow\u00a0power = 3 \r\n  boots:",
      })
  void aKitReadsTheSameHoweverItIsTyped(String text) throws IOException {
    Kit kit = load(text.getBytes(UTF_8)).get("pot");
    assertEquals("2 bow {power=3}", kit.loadout.yaml);
    assertEquals(Set.of(Rule.NO_REGEN), kit.rules);
  }

  @Test
  void notepadsUnicodeIsReadAndItsAnsiIsNamed() throws IOException {
    assertEquals(Set.of("épée"), load("\uFEFFépée:".getBytes(UTF_16LE)).keySet());
    assertRefused("épée:\n".getBytes(ISO_8859_1), "save it as UTF-8");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          itmes: [bow]                            | there is no key "itmes". Choose from items,
          rules: [fly]                            | there is no rule "fly"
          arena: moon                             | there is no arena "moon"
          effects: [speed 2]                      | "speed 2" needs the form name=level
          items: [0 arrow]                        | the amount must be a whole number from 1
          items: [bow power=lots]                 | the level of power must be a whole number
          items: [potion potion=long_healing]     | Minecraft has healing, but no long_healing
          items: [bow potion=healing]             | bow cannot hold a potion
          items: [{bow: 1}]                       | expected one plain value
          hit-delay-ticks: 1.5                    | hit-delay-ticks must be a whole number
          {arena: field, ARENA: platform}         | arena is there twice
          """)
  void aMistakeNamesItsLineAndItsCause(String line, String expected) {
    assertRefused(("sumo:\n  " + line).getBytes(UTF_8), "kits.yml: line 2: " + expected);
  }

  @ParameterizedTest
  @CsvSource({
    "strong_healing, true, 16421",
    "strong_swiftness, false, 8226",
    "long_fire_resistance, false, 8259"
  })
  void aPotionHasItsNumberOfMinecraft18(String name, boolean splash, short expected) {
    assertEquals(expected, new Potion(name).damageValue(splash));
  }

  private void assertRefused(byte[] file, String expected) {
    String message = assertThrows(IOException.class, () -> load(file)).getMessage();
    assertTrue(message.contains(expected), message);
  }

  private Map<String, Kit> load(byte[] file) throws IOException {
    return KitFile.load(Files.write(folder.resolve("kits.yml"), file), ListingOutfitter::new);
  }
}
