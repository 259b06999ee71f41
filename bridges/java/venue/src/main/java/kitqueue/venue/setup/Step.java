package kitqueue.venue.setup;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;

/** One form of the command. */
final class Step {
  final String help;
  private final List<String> words;
  private final int fixedWords;
  private final boolean openEnded;
  private final BiFunction<Operator, List<String>, String> action;

  /**
   * @param usage its fixed words, then {@code <one>} or {@code [any...]} for each argument
   * @param action is given the arguments, and returns what to tell the player
   */
  Step(String usage, String purpose, BiFunction<Operator, List<String>, String> action) {
    this.help = "/kqsetup " + usage + " - " + purpose;
    this.words = Arrays.asList(usage.split(" "));
    this.fixedWords = (int) words.stream().filter(it -> Character.isLetter(it.charAt(0))).count();
    this.openEnded = usage.endsWith("...]");
    this.action = action;
  }

  String run(Operator operator, List<String> typed) {
    return action.apply(operator, typed.subList(fixedWords, typed.size()));
  }

  /** Whether what is typed so far agrees with the fixed words. */
  boolean continues(List<String> typed) {
    int shared = Math.min(fixedWords, typed.size());
    return words.subList(0, shared).equals(typed.subList(0, shared));
  }

  boolean accepts(List<String> typed) {
    return continues(typed)
        && (openEnded ? typed.size() >= words.size() - 1 : typed.size() == words.size());
  }

  /** The word of the usage at that position, or an empty one past its end. */
  String wordAt(int index) {
    return index < words.size() || openEnded ? words.get(Math.min(index, words.size() - 1)) : "";
  }
}
