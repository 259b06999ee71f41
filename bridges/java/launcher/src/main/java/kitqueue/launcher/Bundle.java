package kitqueue.launcher;

import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** An open jar that carries the daemon, laid out as {@code bundle/jar.py} packs it. */
final class Bundle implements Closeable {
  private static final String FACTS = "kitqueue-bundle/bundle.properties";
  private static final String CONFIG = "kitqueue-bundle/config.yml";
  private static final String RUNTIME = "kitqueue-bundle/runtime/";
  private static final String ELSEWHERE =
      "run the daemon by itself and name it in this server's settings (docs/deployment.md)";

  /** A hash of the runtime's files, which differs between any two releases. */
  final String build;

  /** The interpreter's path within the runtime. */
  final String python;

  private final String platform;
  private final ZipFile jar;
  private final List<ZipEntry> files;
  private final byte[] buffer = new byte[1 << 16];

  Bundle(Path path) throws IOException {
    jar = new ZipFile(path.toFile());
    Properties facts = new Properties();
    try (InputStream in = open(FACTS)) {
      facts.load(in);
    } catch (IOException e) {
      jar.close();
      throw e;
    }
    build = facts.getProperty("build");
    python = facts.getProperty("python");
    platform = facts.getProperty("platform");
    files =
        jar.stream()
            .filter(entry -> entry.getName().startsWith(RUNTIME) && !entry.isDirectory())
            .collect(Collectors.toList());
  }

  static boolean isIn(Path path) throws IOException {
    try (ZipFile jar = new ZipFile(path.toFile())) {
      return jar.getEntry(FACTS) != null;
    }
  }

  /** The name of a bundle's platform, from Java's {@code os.name} and {@code os.arch}. */
  static String platformOf(String system, String processor) {
    String family = system.toLowerCase(Locale.ROOT).split(" ")[0];
    return family + "-" + processor.replace("x86_64", "amd64").replace("aarch64", "arm64");
  }

  void requirePlatform(String here) throws LaunchException {
    if (platform.equals(here)) {
      return;
    }
    String fix =
        here.matches("linux-(amd64|arm64)|windows-amd64")
            ? "Replace it with kitqueue-" + here + ".jar"
            : "No jar is built for that, so " + ELSEWHERE;
    throw new LaunchException(
        "This jar's daemon is for %s, and this server runs on %s. %s.", platform, here, fix);
  }

  static LaunchException cannotExecute(IOException cause) {
    return new LaunchException(
        "%s. The daemon needs a folder in which programs may run and, on Linux, glibc, which Alpine"
            + " lacks. Choose an image based on Debian or Ubuntu, or %s.",
        cause.getMessage(), ELSEWHERE);
  }

  long unpackedBytes() {
    return files.stream().mapToLong(ZipEntry::getSize).sum();
  }

  /** The daemon's first config.yml. */
  byte[] config() throws IOException {
    try (DataInputStream in = new DataInputStream(open(CONFIG))) {
      byte[] content = new byte[(int) jar.getEntry(CONFIG).getSize()];
      in.readFully(content);
      return content;
    }
  }

  /** Whether the folder has every file of the runtime, unchanged. */
  boolean isWholeIn(Path folder) throws IOException {
    for (ZipEntry entry : files) {
      Path file = placeOf(entry, folder);
      if (!Files.isRegularFile(file) || checksum(file) != entry.getCrc()) {
        return false;
      }
    }
    return true;
  }

  void unpackInto(Path folder) throws IOException {
    for (ZipEntry entry : files) {
      Path file = placeOf(entry, folder);
      Files.createDirectories(file.getParent());
      try (CheckedInputStream in = new CheckedInputStream(jar.getInputStream(entry), new CRC32())) {
        Files.copy(in, file);
        if (in.getChecksum().getValue() != entry.getCrc()) {
          throw new ZipException(entry.getName() + " has the wrong checksum");
        }
      }
    }
  }

  @Override
  public void close() throws IOException {
    jar.close();
  }

  private InputStream open(String name) throws IOException {
    ZipEntry entry = jar.getEntry(name);
    if (entry == null) {
      throw new ZipException(name + " is missing");
    }
    return jar.getInputStream(entry);
  }

  private static Path placeOf(ZipEntry entry, Path folder) throws ZipException {
    Path file = folder.resolve(entry.getName().substring(RUNTIME.length())).normalize();
    if (!file.startsWith(folder)) {
      throw new ZipException(entry.getName() + " lies outside the runtime");
    }
    return file;
  }

  private long checksum(Path file) throws IOException {
    CRC32 sum = new CRC32();
    try (InputStream in = Files.newInputStream(file)) {
      for (int count; (count = in.read(buffer)) > 0; ) {
        sum.update(buffer, 0, count);
      }
    }
    return sum.getValue();
  }
}
