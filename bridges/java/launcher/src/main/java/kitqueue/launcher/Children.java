package kitqueue.launcher;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/** What running the daemon and running one command have in common. */
final class Children {
  private static final int MAX_LINE = 2000;

  private Children() {}

  static void inBackground(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
  }

  /** Passes on each line that the process prints until it ends, and gives its exit code. */
  static int follow(Process process, Consumer<String> lines) throws InterruptedException {
    try (BufferedReader reader =
        new BufferedReader(
            new InputStreamReader(process.getInputStream(), StandardCharsets.UTF_8))) {
      for (String line; (line = reader.readLine()) != null; ) {
        lines.accept(line);
      }
    } catch (IOException e) {
      process.destroy(); // Unread, it would soon block on its own output.
    }
    return process.waitFor();
  }

  /** The line, cut to a length that suits a console. */
  static String shortened(String line) {
    return line.length() > MAX_LINE ? line.substring(0, MAX_LINE) + "..." : line;
  }

  static void closeInput(Process process) {
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      process.destroy();
    }
  }
}
