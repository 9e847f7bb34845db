package dev.bellows.engine;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * DuckDB and Arrow unpack their libraries into the temporary folder, and delete them only at a
 * clean exit.
 */
final class UnpackedLibraries {
  /** On Linux, the files that this process has mapped. */
  private static final Path MAPS = Path.of("/proc/self/maps");

  private static final Pattern NAME =
      Pattern.compile("/(libduckdb_java\\d+\\.so|jnilib-\\d+\\.tmp)$");

  private UnpackedLibraries() {}

  /** Call it once they are loaded. A process keeps a mapped file that has lost its name. */
  static void delete() {
    Path folder = Path.of(System.getProperty("java.io.tmpdir"));
    try {
      for (String mapping : Files.readAllLines(MAPS, StandardCharsets.ISO_8859_1)) {
        Matcher name = NAME.matcher(mapping);
        if (name.find()) {
          Files.deleteIfExists(folder.resolve(name.group(1)));
        }
      }
    } catch (IOException e) {
      // On other systems they stay until the exit.
    }
  }
}
