package kitqueue.minestom.example;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import kitqueue.launcher.Launcher;
import net.minestom.server.MinecraftServer;
import net.minestom.server.command.CommandManager;

/** Runs what is typed on standard input, since Minestom comes without a console. */
final class Console {
  private Console() {}

  /** {@code launcher} is null if the server has no daemon of its own. */
  static void open(Launcher launcher) {
    var input = new BufferedReader(new InputStreamReader(System.in, Charset.defaultCharset()));
    Thread.ofPlatform().daemon().start(() -> input.lines().forEach(line -> run(line, launcher)));
  }

  private static void run(String line, Launcher launcher) {
    String label = line.split(" ", 2)[0];
    if (label.equals("stop")) {
      MinecraftServer.stopCleanly();
      System.exit(0);
    } else if (label.equals("kqdaemon") && launcher != null) {
      launcher.command(line.substring(label.length()));
    } else {
      CommandManager commands = MinecraftServer.getCommandManager();
      MinecraftServer.getSchedulerManager()
          .scheduleNextTick(() -> commands.execute(commands.getConsoleSender(), line));
    }
  }
}
