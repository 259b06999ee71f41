package kitqueue.launcher;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@code kitqueue} command line for an owner who has a console and no shell. */
final class CommandLine {
  static final int MAX_LINES = 500;

  /** A word, in which any part may be in double quotes. A backslash is plain, for Windows paths. */
  private static final Pattern WORD = Pattern.compile("(?:[^\\s\"]++|\"[^\"]*+\")++");

  private static final List<String> NEED_A_TERMINAL = Arrays.asList("run", "demo", "top");
  private static final String[] USAGE = {
    "kqdaemon runs the kitqueue command line. Paths start at the server's folder. For example:",
    "  kqdaemon import plugins/Duels   Bring in another plugin's ratings. Try --dry-run first.",
    "  kqdaemon backup                 Save all ratings, coins and matches as one file.",
    "  kqdaemon doctor                 Check everything, and name each fix.",
    "  kqdaemon dashboard              Show the dashboard's address.",
    "  kqdaemon --help                 List every command.",
    "  kqdaemon cancel                 Stop the command that is running.",
  };

  private final Installation installation;
  private final Logger log;
  private final AtomicBoolean busy = new AtomicBoolean();
  private volatile boolean cancelled;
  private volatile Process running;

  CommandLine(Installation installation, Logger log) {
    this.installation = installation;
    this.log = log;
  }

  /** Returns at once. One command runs at a time. */
  void run(String line) {
    List<String> words = split(line);
    if (line.chars().filter(letter -> letter == '"').count() % 2 == 1) {
      log.warning("A quotation mark is not closed in: " + line);
    } else if (words.isEmpty()) {
      Arrays.stream(USAGE).forEach(log::info);
    } else if (words.get(0).equals("cancel")) {
      log.info(busy.get() ? "Stopping the command." : "No command is running.");
      cancel();
    } else if (NEED_A_TERMINAL.contains(words.get(0))) {
      log.warning(words.get(0) + " needs a terminal. To see the queues, type kqdaemon status");
    } else if (!installation.isPrepared()) {
      log.warning("The daemon is not unpacked. If that has failed, an earlier line says why.");
    } else if (busy.compareAndSet(false, true)) {
      cancelled = false;
      Children.inBackground("kitqueue-command", () -> execute(words));
    } else {
      log.warning("Another command is still running. Wait for it, or type kqdaemon cancel");
    }
  }

  void cancel() {
    cancelled = true;
    if (running != null) {
      running.destroy();
    }
  }

  static List<String> split(String line) {
    List<String> words = new ArrayList<>();
    for (Matcher word = WORD.matcher(line); word.find(); ) {
      words.add(word.group().replace("\"", ""));
    }
    return words;
  }

  private void execute(List<String> words) {
    String outcome;
    try {
      running = installation.execute(words);
      Children.closeInput(running); // Nothing can be typed to it, so it must never wait for that.
      if (cancelled) {
        cancel();
      }
      AtomicInteger count = new AtomicInteger();
      int exitCode = Children.follow(running, line -> show(line, count.incrementAndGet()));
      outcome = exitCode == 0 ? "is done." : cancelled ? "was stopped." : "has failed.";
    } catch (LaunchException | InterruptedException e) {
      outcome = "has failed. " + e.getMessage();
    } finally {
      busy.set(false);
    }
    log.info("kqdaemon " + words.get(0) + " " + outcome);
  }

  private void show(String line, int number) {
    if (number <= MAX_LINES) {
      // Many consoles would show a table's rules as question marks.
      log.info(Children.shortened(line).replace('─', '-'));
    } else if (number == MAX_LINES + 1) {
      log.info("What follows the first " + MAX_LINES + " lines is left out.");
    }
  }
}
