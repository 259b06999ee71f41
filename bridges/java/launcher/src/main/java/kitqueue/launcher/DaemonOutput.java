package kitqueue.launcher;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import com.google.gson.annotations.SerializedName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * What one run of the daemon prints. Its log is JSON, of which warnings and errors go to the
 * console at once. Any other text says why it is giving up, and is kept for one message.
 */
final class DaemonOutput {
  private static final int MAX_LAST_WORDS = 40;
  private static final Gson GSON = new Gson();

  private final Logger log;
  private final Consumer<Entry> onAttached;
  private final List<String> lastWords = new ArrayList<>();

  /** One line of the log. Gson fills its fields. */
  static final class Entry {
    String level;
    String message;
    String traceback;
    String event;
    String address;
    long pid;

    @SerializedName("secret_file")
    String secretFile;
  }

  /** {@code onAttached} is given the line that says where to connect, and with which secret. */
  DaemonOutput(Logger log, Consumer<Entry> onAttached) {
    this.log = log;
    this.onAttached = onAttached;
  }

  void read(String line) {
    Entry entry = parse(line);
    if (entry == null) {
      if (lastWords.size() == MAX_LAST_WORDS) {
        lastWords.remove(0);
      }
      lastWords.add(Children.shortened(line));
    } else if ("attached".equals(entry.event)) {
      onAttached.accept(entry);
    } else {
      String traceback = entry.traceback == null ? "" : "\n" + entry.traceback;
      log.log(levelOf(entry), "Daemon: " + entry.message + traceback);
    }
  }

  /** The latest lines that were not part of the log, or an empty text. */
  String lastWords() {
    return String.join("\n", lastWords).trim();
  }

  private static Entry parse(String line) {
    try {
      return line.startsWith("{") ? GSON.fromJson(line, Entry.class) : null;
    } catch (JsonParseException cutShort) {
      return null;
    }
  }

  private static Level levelOf(Entry entry) {
    if ("debug".equals(entry.level) || "info".equals(entry.level)) {
      return Level.FINE;
    }
    return "warning".equals(entry.level) ? Level.WARNING : Level.SEVERE;
  }
}
