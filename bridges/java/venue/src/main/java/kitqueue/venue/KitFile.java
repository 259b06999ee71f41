package kitqueue.venue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads kits.yml. It walks YAML's nodes and not its values, so that a mistake names its line. */
public final class KitFile {
  private static final int MAX_COOLDOWN_SECONDS = 3600;
  private static final int MAX_HIT_DELAY_TICKS = 100;

  private enum Key {
    ITEMS,
    HELMET,
    CHESTPLATE,
    LEGGINGS,
    BOOTS,
    EFFECTS,
    RULES,
    ARENA,
    PEARL_COOLDOWN_SECONDS,
    HIT_DELAY_TICKS
  }

  private final Outfitter outfitter;
  private final Set<Rule> rules = EnumSet.noneOf(Rule.class);
  private Blueprint arena = Blueprint.FIELD;
  private int pearlCooldownSeconds;
  private int hitDelayTicks = Kit.USUAL_HIT_DELAY_TICKS;

  private KitFile(Outfitter outfitter) {
    this.outfitter = outfitter;
  }

  /** Returns the kits by name. If there is no such file, it first writes the one that we ship. */
  public static Map<String, Kit> load(Path file, Supplier<Outfitter> outfitters)
      throws IOException {
    if (!Files.exists(file)) {
      writeShipped(file);
    }
    Map<String, Kit> kits = new TreeMap<>();
    try (InputStream bytes = Files.newInputStream(file)) {
      eachEntry(
          new Yaml().compose(new UnicodeReader(bytes)),
          (name, body) -> kits.put(name, new KitFile(outfitters.get()).read(body)));
    } catch (ReaderException e) {
      // Only its longer form says which character it is, and where.
      throw new IOException(file + ": " + e, e);
    } catch (YAMLException e) {
      boolean undecodable = e.getCause() instanceof CharacterCodingException;
      throw new IOException(file + ": " + (undecodable ? "save it as UTF-8" : e.getMessage()), e);
    }
    return kits;
  }

  /** Finds the choice with that label, or throws with a list of the labels. */
  static <T> T oneOf(String what, String text, T[] choices, Function<T, String> label) {
    for (T choice : choices) {
      if (label.apply(choice).replace('_', '-').equals(text.replace('_', '-'))) {
        return choice;
      }
    }
    String known = Stream.of(choices).map(label).collect(Collectors.joining(", "));
    throw new IllegalArgumentException(
        "there is no " + what + " \"" + text + "\". Choose from " + known);
  }

  /** A half-written file would pass for the owner's own, so it gets its name only once whole. */
  private static void writeShipped(Path file) throws IOException {
    Path partial = file.resolveSibling(file.getFileName() + ".partial");
    Files.createDirectories(file.getParent());
    try (InputStream shipped = KitFile.class.getResourceAsStream("kits.yml")) {
      Files.copy(shipped, partial, StandardCopyOption.REPLACE_EXISTING);
    }
    Files.move(partial, file);
  }

  private Kit read(Node body) {
    eachEntry(body, (key, value) -> set(oneOf("key", key, Key.values(), KitFile::label), value));
    return new Kit(outfitter.finish(), rules, arena, pearlCooldownSeconds, hitDelayTicks);
  }

  private void set(Key key, Node value) {
    switch (key) {
      case ITEMS:
        eachText(value, text -> outfitter.carry(new Gear(text)));
        break;
      case EFFECTS:
        eachText(value, text -> Gear.readLevel(text, outfitter::affect));
        break;
      case RULES:
        eachText(value, text -> rules.add(oneOf("rule", text, Rule.values(), Rule::label)));
        break;
      case ARENA:
        oneText(value, text -> arena = oneOf("arena", text, Blueprint.values(), KitFile::label));
        break;
      case PEARL_COOLDOWN_SECONDS:
        oneText(
            value,
            text -> pearlCooldownSeconds = Gear.number(label(key), text, 0, MAX_COOLDOWN_SECONDS));
        break;
      case HIT_DELAY_TICKS:
        oneText(
            value, text -> hitDelayTicks = Gear.number(label(key), text, 0, MAX_HIT_DELAY_TICKS));
        break;
      default:
        oneText(value, text -> outfitter.wear(Outfitter.Piece.valueOf(key.name()), new Gear(text)));
    }
  }

  private static void eachEntry(Node node, BiConsumer<String, Node> action) {
    if (isBlank(node)) {
      return;
    }
    if (!(node instanceof MappingNode)) {
      throw mistake(node, "expected a name and a colon, such as \"sumo:\" or \"items:\"");
    }
    Set<String> seen = new HashSet<>();
    for (NodeTuple entry : ((MappingNode) node).getValue()) {
      oneText(
          entry.getKeyNode(),
          key -> {
            if (!seen.add(key)) {
              throw new IllegalArgumentException(key + " is there twice");
            }
            action.accept(key, entry.getValueNode());
          });
    }
  }

  /** A single value counts as a list of one. */
  private static void eachText(Node node, Consumer<String> action) {
    List<Node> all =
        node instanceof SequenceNode
            ? ((SequenceNode) node).getValue()
            : Collections.singletonList(node);
    all.forEach(each -> oneText(each, action));
  }

  private static void oneText(Node node, Consumer<String> action) {
    if (!(node instanceof ScalarNode)) {
      throw mistake(node, "expected one plain value here, with no colon or brackets");
    }
    try {
      if (!isBlank(node)) {
        action.accept(Gear.tidy(((ScalarNode) node).getValue()));
      }
    } catch (IllegalArgumentException e) {
      throw mistake(node, e.getMessage());
    }
  }

  private static boolean isBlank(Node node) {
    return node == null || node.getTag().equals(Tag.NULL);
  }

  private static YAMLException mistake(Node at, String problem) {
    return new YAMLException("line " + (at.getStartMark().getLine() + 1) + ": " + problem);
  }

  private static String label(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
