package dev.bellows.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class UnpackedLibrariesTest extends EngineFixture {
  @Test
  @EnabledOnOs(OS.LINUX)
  void aKillWouldLeaveNoLibraryBehind() throws IOException {
    assertThat(Files.readAllLines(Path.of("/proc/self/maps")))
        .filteredOn(mapping -> mapping.contains("libduckdb_java") || mapping.contains("jnilib-"))
        .isNotEmpty()
        .allMatch(mapping -> mapping.endsWith("(deleted)"));
  }
}
