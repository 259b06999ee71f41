package kitqueue.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Level;
import java.util.logging.Logger;
import kitqueue.client.BridgeConfig;
import kitqueue.testing.Await;
import kitqueue.testing.Checkout;
import kitqueue.testing.Logs;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real bundle for this machine, with its own CPython. */
class LauncherTest {
  private final List<String> log = new CopyOnWriteArrayList<>();
  private final List<Launcher> launchers = new ArrayList<>();
  @TempDir Path home;

  @AfterEach
  void closingEndsEveryDaemon() {
    launchers.forEach(Launcher::close);
    Await.until(log::toString, () -> {}, () -> ProcessHandle.current().children().count() == 0);
  }

  @Test
  void twoServersOnOneMachineDoNotCollide() {
    start("server one");
    start("server two");
    await("The daemon started", 2);
    assertEquals(List.of(), lines("^(WARNING|SEVERE)"));
  }

  @Test
  void aDaemonThatDiesIsStartedAgain() {
    start("server");
    ProcessHandle first = daemon(1);
    first.destroyForcibly();
    assertNotEquals(first, daemon(2));
    assertEquals(1, lines("^WARNING The daemon has stopped.*It was killed").size(), log::toString);
  }

  @Test
  void aBrokenConfigIsReportedOnceAndKeptUntilItIsMended() throws IOException {
    Path config = configure("bridge: {port: 0}\nhttp: {port: 0}\nlanguage: klingon\n");
    start("server");
    await("^FINE.*cannot start", 1);
    assertEquals(1, lines("^(WARNING|SEVERE)").size(), log::toString);
    assertEquals(1, lines("^SEVERE.*config.yml:3.*language").size(), log::toString);
    assertTrue(Files.readString(config).contains("klingon"));

    configure("bridge: {port: 0}\nhttp: {port: 0}\n");
    await("The daemon started", 1);
  }

  @Test
  void theDaemonsErrorsReachTheConsoleWhateverItsLogSettings() throws IOException {
    configure("bridge: {port: 0}\nhttp: {port: 0}\nlog: {level: error, format: text}\n");
    Launcher launcher = start("server");
    await("The daemon started", 1);
    configure("bridge: {port: 0}\nhttp: {port: 0}\nlanguage: klingon\n");
    assertTrue(command(launcher, "reload").endsWith("has failed."));
    await("^SEVERE Daemon: Not reloaded.*language", 1);
  }

  @Test
  void theConsoleImportsBacksUpAndFindsTheDashboard() throws IOException {
    Launcher launcher = start("server");
    await("The daemon started", 1);
    Path csv = home.resolve("old ratings.csv");
    Files.writeString(
        csv, "uuid,name,kit,rating\n069a79f4-44e9-4726-a5be-fca90e38aaf5,Ann,sumo,1432\n");
    for (String line : List.of("import \"" + csv + "\"", "backup", "doctor", "--help")) {
      assertTrue(command(launcher, line).endsWith("is done."), log::toString);
    }
    assertTrue(command(launcher, "stats Ann").matches("(?s).*1,?432.*"), log::toString);
    assertTrue(command(launcher, "dashboard").contains("http://127.0.0.1:"), log::toString);
    assertTrue(command(launcher, "nonsense").contains("Usage: kqdaemon"), log::toString);
    assertTrue(Files.isDirectory(home.resolve("server/daemon/backups")));
    String token = Files.readString(home.resolve("server/daemon/data/admin.token")).strip();
    assertFalse(log.toString().contains(token));
  }

  @Test
  void whatCannotBeUndoneNeedsYes() {
    Launcher launcher = start("server");
    await("The daemon started", 1);
    assertTrue(command(launcher, "season rotate").contains("add --yes"), log::toString);
    assertTrue(command(launcher, "doctor").contains("in season 1"), log::toString);
    assertTrue(command(launcher, "season rotate --yes").endsWith("is done."), log::toString);
  }

  @Test
  void oneCommandRunsAtATimeAndCanBeStopped() {
    Launcher launcher = start("server");
    await("The daemon started", 1);
    launcher.command("simulate");
    launcher.command("doctor");
    await("^WARNING Another command is still running", 1);
    launcher.command("cancel");
    await("kqdaemon simulate was stopped", 1);
    launcher.command("top");
    await("^WARNING top needs a terminal", 1);
    launcher.command("import \"old");
    await("^WARNING A quotation mark is not closed", 1);
  }

  /** The build leaves much of Python out, and a command imports what it needs only when it runs. */
  @Test
  void everyModuleFindsItsImportsButThoseOfTheDemoAndPostgres() throws Exception {
    String importAll =
        """
        import daemon, importlib, pkgutil
        for module in pkgutil.walk_packages(daemon.__path__, 'daemon.'):
            try:
                if not module.name.endswith('__main__'):
                    importlib.import_module(module.name)
            except ImportError as error:
                if error.name not in ('asyncpg', 'prompt_toolkit'):
                    raise
        """;
    start("server");
    String python = daemon(1).info().command().orElseThrow();
    Process run =
        new ProcessBuilder(python, "-I", "-c", importAll).redirectErrorStream(true).start();
    assertEquals("", new String(run.getInputStream().readAllBytes(), UTF_8));
    assertEquals(0, run.waitFor());
  }

  @Test
  void quotesHoldAWordTogetherAndBackslashesArePlain() {
    assertEquals(
        List.of("import", "C:\\my server\\Duels", "--kit", "Pot PvP=nodebuff", ""),
        CommandLine.split(" import  \"C:\\my server\\Duels\" --kit \"Pot PvP\"=nodebuff \"\""));
  }

  private Launcher start(String server) {
    Logger logger = Logs.into(log);
    logger.setLevel(Level.FINE);
    Launcher launcher = new Launcher(Checkout.bundle(), home.resolve(server), logger);
    launchers.add(launcher);
    launcher.start(server, new BridgeConfig(server, null, home));
    return launcher;
  }

  private Path configure(String yaml) throws IOException {
    Path folder = Files.createDirectories(home.resolve("server/daemon"));
    return Files.writeString(folder.resolve("config.yml"), yaml);
  }

  /** Runs a command to its end, and gives what the console showed meanwhile. */
  private String command(Launcher launcher, String line) {
    String end = "^INFO kqdaemon \\S+ (is done|has failed)";
    int from = log.size();
    int earlier = lines(end).size();
    launcher.command(line);
    String last = await(end, earlier + 1);
    List<String> all = List.copyOf(log);
    return String.join("\n", all.subList(from, all.lastIndexOf(last) + 1));
  }

  private ProcessHandle daemon(int start) {
    String pid = await("The daemon started", start).replaceAll(".*as process (\\d+).*", "$1");
    return ProcessHandle.of(Long.parseLong(pid)).orElseThrow();
  }

  private String await(String pattern, int count) {
    Await.until(() -> pattern + " in " + log, () -> {}, () -> lines(pattern).size() >= count);
    return lines(pattern).get(count - 1);
  }

  private List<String> lines(String pattern) {
    return log.stream().filter(line -> line.matches("(?s).*" + pattern + ".*")).toList();
  }
}
