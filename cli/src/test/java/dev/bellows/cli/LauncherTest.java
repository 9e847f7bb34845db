package dev.bellows.cli;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shell script, in a checkout whose mvn makes empty jars and whose java prints its words. */
class LauncherTest {
  @TempDir Path root;
  private Path checkout;
  private Path source;

  @BeforeEach
  void makeCheckout() throws IOException {
    checkout = Files.createDirectories(root.resolve("my checkout")).toRealPath();
    source = Files.createDirectories(checkout.resolve("cli/src/main")).resolve("Main.java");
    Files.createFile(source);
    Files.createFile(checkout.resolve("pom.xml"));
    Files.createFile(checkout.resolve("cli/pom.xml"));
    Files.copy(Path.of("../bellows"), checkout.resolve("bellows"), COPY_ATTRIBUTES);
    Files.createSymbolicLink(root.resolve("link"), checkout.resolve("bellows"));
    program("java", "printf '%s\\n' \"$@\"");
    program(
        "mvn",
        """
        echo maven ran
        mkdir -p benchmarks/target plugin/target
        touch cli/target/bellows-cli.jar benchmarks/target/bellows-benchmarks.jar
        touch plugin/target/bellows.jar
        echo spark.jar >cli/target/launcher/class-path
        """);
  }

  @Test
  void buildsOnFirstUseAndAfterAnEdit() throws IOException {
    Invocation first = launch().succeeded();
    assertThat(first.err()).contains("maven ran");
    assertThat(first.out())
        .doesNotContain("maven ran")
        .contains(checkout + "/plugin/target/bellows.jar:spark.jar\n")
        .endsWith("dev.bellows.cli.BellowsCommand\nsql\nselect * from t\n");

    assertThat(launch().succeeded().err()).isEmpty();

    Files.setLastModifiedTime(source, FileTime.from(Instant.now().plusSeconds(60)));
    assertThat(launch().succeeded().err()).contains("maven ran");
  }

  @Test
  void aFailedBuildRunsNothing() throws IOException {
    program("mvn", "exit 7");
    Invocation run = launch();
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).endsWith("bellows: the build failed.\n");
    assertThat(run.out()).isEmpty();
  }

  @Test
  void saysWhenJavaIsMissing() throws IOException {
    Files.delete(root.resolve("bin/java"));
    launch().failed(1, "java was not found");
  }

  private void program(String name, String script) throws IOException {
    Path file = Files.createDirectories(root.resolve("bin")).resolve(name);
    Files.writeString(file, "#!/bin/sh\n" + script + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  private Invocation launch() throws IOException {
    Path out = root.resolve("out");
    Path err = root.resolve("err");
    ProcessBuilder builder =
        new ProcessBuilder("./link", "sql", "select * from t")
            .directory(root.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().put("JAVA_HOME", root.toString());
    builder.environment().put("PATH", root.resolve("bin") + ":" + System.getenv("PATH"));
    int status = builder.start().onExit().join().exitValue();
    return new Invocation(status, Files.readString(out), Files.readString(err));
  }
}
