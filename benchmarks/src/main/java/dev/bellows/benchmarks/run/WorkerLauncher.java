package dev.bellows.benchmarks.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;

import com.google.common.base.Splitter;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.launcher.JavaModuleOptions;

/**
 * Runs a job in a new JVM, so that no engine gains or suffers from another's compiled code, garbage
 * or native memory.
 *
 * @param scratch the JVM's working directory
 */
record WorkerLauncher(Path scratch, Path logs) {
  static final String LOG_OPTION =
      "-Dlog4j2.configurationFile=classpath:dev/bellows/benchmarks/run/worker-log4j2.properties";
  private static final long DRIVER_MEGABYTES = 2048;

  /** Hands on each event as it comes. Returns what went wrong if the JVM did not end well. */
  Optional<String> run(String name, WorkerAssignment job, Consumer<Event> listener) {
    Path log = logs.resolve(name + ".log");
    try {
      Files.writeString(log, "");
      Path jobFile = Files.writeString(scratch.resolve("job.json"), Wire.write(job));
      ProcessBuilder builder =
          new ProcessBuilder(command(job, jobFile))
              .directory(scratch.toFile())
              .redirectError(Redirect.appendTo(log.toFile()));
      builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
      if (job.resources().executors() > 0) {
        builder.environment().putAll(emptySparkHome());
      }
      int status = follow(builder.start(), log, listener);
      return status == 0
          ? Optional.empty()
          : Optional.of("its JVM ended with status " + status + "; see " + log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Executors need one, though all their jars come from the class path. */
  private Map<String, String> emptySparkHome() throws IOException {
    Files.createDirectories(scratch.resolve("jars"));
    return Map.of(
        "SPARK_HOME",
        scratch.toString(),
        "SPARK_SCALA_VERSION",
        "2.13",
        "SPARK_LOCAL_HOSTNAME",
        "127.0.0.1");
  }

  private static int follow(Process process, Path log, Consumer<Event> listener)
      throws IOException {
    Thread stopWorker = new Thread(process::destroy);
    Runtime.getRuntime().addShutdownHook(stopWorker);
    try (BufferedReader output = process.inputReader(UTF_8)) {
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        Optional<Event> event = Wire.readEvent(line);
        if (event.isPresent()) {
          listener.accept(event.get());
        } else {
          Files.writeString(log, line + "\n", APPEND);
        }
      }
      return process.onExit().join().exitValue();
    } finally {
      process.destroy();
      // While this JVM shuts down the call throws, and so keeps the next engine from starting.
      Runtime.getRuntime().removeShutdownHook(stopWorker);
    }
  }

  private List<String> command(WorkerAssignment job, Path jobFile) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    boolean isOnlyDriver = job.resources().executors() > 0 && job.engine() != Contender.DUCKDB;
    command.add(
        "-Xmx"
            + (isOnlyDriver ? DRIVER_MEGABYTES : job.engine().heapMegabytes(job.resources()))
            + "m");
    command.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
    command.add("-XX:ErrorFile=" + logs.resolve("crash-%p.log"));
    command.add(LOG_OPTION);
    command.addAll(List.of("-cp", classPath(job)));
    command.addAll(List.of(Worker.class.getName(), jobFile.toString()));
    return command;
  }

  private String classPath(WorkerAssignment job) {
    List<String> entries = new ArrayList<>();
    if (job.engine().isComet()) {
      // First, because Comet has its own build of the Arrow C Data classes in bellows.jar.
      entries.add(FetchedJar.COMET.in(scratch).toString());
    }
    for (String entry :
        Splitter.on(File.pathSeparatorChar)
            .omitEmptyStrings()
            .split(System.getProperty("java.class.path"))) {
      entries.add(Path.of(entry).toAbsolutePath().toString());
    }
    FetchedJar.of(job.resources().storage())
        .forEach(jar -> entries.add(jar.in(scratch).toString()));
    return String.join(File.pathSeparator, entries);
  }
}
