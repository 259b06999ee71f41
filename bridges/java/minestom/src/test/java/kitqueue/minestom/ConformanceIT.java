package kitqueue.minestom;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import kitqueue.testing.Await;
import kitqueue.testing.Checkout;
import kitqueue.testing.Daemon;
import kitqueue.testing.Logs;
import net.minestom.server.MinecraftServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged example server, the real daemon, and real Minecraft clients. */
class ConformanceIT {
  @TempDir Path folder;
  private String port;
  private Process server;

  @BeforeEach
  void choosePort() throws IOException {
    Checkout.require(Checkout.ROOT.resolve("bridges/node_modules"), "run npm ci in bridges/");
    port = Integer.toString(Checkout.freePort());
  }

  @AfterEach
  void killServer() throws InterruptedException {
    if (server != null) {
      server.destroyForcibly().waitFor();
    }
  }

  @Test
  void theExampleServerPassesTheConformanceRun() throws Exception {
    try (Daemon daemon = new Daemon(folder.resolve("daemon"), "", "").start()) {
      startServer("-Dregion=eu", daemon.secretFile().toString(), daemon.address(), port);
      conform(daemon::log);
    }
  }

  @Test
  void theBundlesDaemonServesMatchesAndEndsWithTheServer() throws Exception {
    String bundle = "-Dbundle=" + Checkout.bundle();
    startServer(bundle, port);
    conform(() -> "");
    type("kqdaemon matches --state closed");
    awaitOutput("kqdaemon matches is done");
    assertTrue(output("server").contains("Winner_"), output("server"));
    type("kitqueue lock");
    awaitOutput("locked");

    ProcessHandle daemon = server.children().findFirst().orElseThrow();
    server.toHandle().destroyForcibly();
    // An orphan that has ended may stay listed as a zombie, which has no command.
    Await.until(() -> "the daemon to end", () -> {}, () -> daemon.info().command().isEmpty());

    startServer(bundle, port);
    assertFalse(output("server").contains("Unpacking"), output("server"));
    ProcessHandle second = server.children().findFirst().orElseThrow();
    type("stop");
    assertTrue(server.waitFor(1, TimeUnit.MINUTES));
    assertFalse(second.isAlive());
  }

  private void startServer(String option, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Dminestom.chunk-view-distance=2", option, "-jar"));
    command.add(Path.of("target/kitqueue-example-server.jar").toAbsolutePath().toString());
    command.addAll(List.of(arguments));
    server = launch("server", command);
    awaitOutput("Connected to the daemon");
  }

  private void conform(Supplier<String> daemonLog) throws IOException, InterruptedException {
    String script = Checkout.ROOT.resolve("bridges/conformance/bin/conformance.js").toString();
    String version = MinecraftServer.VERSION_NAME;
    Process run = launch("run", List.of("node", script, "--port", port, "--version", version));
    run.waitFor(5, TimeUnit.MINUTES);
    System.out.print(output("run"));
    int exitCode = run.destroyForcibly().waitFor();
    assertEquals(0, exitCode, () -> output("run") + output("server") + daemonLog.get());
    assertFalse(output("server").matches("(?s).*(SEVERE|Exception).*"), output("server"));
    assertFalse(output("server").contains("The daemon says"), output("server"));
  }

  private void type(String line) throws IOException {
    server.outputWriter().write(line + "\n");
    server.outputWriter().flush();
  }

  private void awaitOutput(String text) {
    Await.until(
        () -> text + " in " + output("server"),
        () -> assertTrue(server.isAlive(), () -> output("server")),
        () -> output("server").contains(text));
  }

  private Process launch(String name, List<String> command) throws IOException {
    return new ProcessBuilder(command)
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve(name + ".log").toFile())
        .start();
  }

  private String output(String name) {
    return Logs.read(folder.resolve(name + ".log"));
  }
}
