package kitqueue.paper;

import kitqueue.launcher.Launcher;
import org.bukkit.command.Command;
import org.bukkit.command.CommandExecutor;
import org.bukkit.command.CommandSender;
import org.bukkit.command.ConsoleCommandSender;

/** {@code kqdaemon}, which gives the server's console the {@code kitqueue} command line. */
final class DaemonCommand implements CommandExecutor {
  private final Launcher launcher;

  /** {@code launcher} is null on a server that has no daemon of its own. */
  DaemonCommand(Launcher launcher) {
    this.launcher = launcher;
  }

  @Override
  public boolean onCommand(CommandSender sender, Command command, String label, String[] args) {
    // Not even an operator may use it, because it reads and writes any file that it is told to.
    if (!(sender instanceof ConsoleCommandSender)) {
      sender.sendMessage("Type this in the server's console. In the game, staff have /kitqueue.");
    } else if (launcher == null) {
      sender.sendMessage("This server has no daemon of its own. Use kitqueue where yours runs.");
    } else {
      launcher.command(String.join(" ", args));
    }
    return true;
  }
}
