package kitqueue.testing;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;

/** The repository that the tests run in. */
public final class Checkout {
  public static final Path ROOT = Path.of(System.getProperty("kitqueue.root")).normalize();

  private Checkout() {}

  /** A missing dependency skips the test, except in CI. */
  public static Path require(Path path, String remedy) {
    String problem = path + " is missing: " + remedy;
    if ("true".equals(System.getenv("CI"))) {
      assertTrue(Files.exists(path), problem);
    }
    assumeTrue(Files.exists(path), problem);
    return path;
  }

  /** The jar that holds the daemon alone, for this machine. */
  public static Path bundle() {
    String system = System.getProperty("os.name");
    boolean windows = system.startsWith("Windows");
    assumeTrue(windows || system.equals("Linux"), "No bundle is built for " + system);
    boolean arm = System.getProperty("os.arch").equals("aarch64");
    String platform = (windows ? "windows" : "linux") + (arm ? "-arm64" : "-amd64");
    return require(ROOT.resolve("dist/kitqueue-daemon-" + platform + ".jar"), "make daemon-jar");
  }

  public static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
