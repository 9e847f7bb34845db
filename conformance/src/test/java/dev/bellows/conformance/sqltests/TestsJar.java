package dev.bellows.conformance.sqltests;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Spark's tests jar, which the build puts into the module's target folder. */
final class TestsJar implements AutoCloseable {
  private static final String INPUTS = "sql-tests/inputs/";

  private final ZipFile jar;

  TestsJar() throws IOException {
    jar = new ZipFile("target/spark-tests.jar");
  }

  List<String> scriptNames() {
    return jar.stream()
        .map(ZipEntry::getName)
        .filter(name -> name.startsWith(INPUTS) && name.endsWith(".sql"))
        .map(name -> name.substring(INPUTS.length()))
        .sorted()
        .toList();
  }

  List<String> script(String name) {
    return lines(INPUTS + name);
  }

  List<String> lines(String entry) {
    try {
      byte[] bytes = jar.getInputStream(jar.getEntry(entry)).readAllBytes();
      return new String(bytes, StandardCharsets.UTF_8).lines().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    jar.close();
  }
}
