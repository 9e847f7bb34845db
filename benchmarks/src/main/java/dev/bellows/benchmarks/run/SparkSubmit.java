package dev.bellows.benchmarks.run;

import dev.bellows.BellowsPlugin;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Runs a Python script with a user's spark-submit, in local mode.
 *
 * @param jars what the script needs on the class path, other than Bellows
 */
public record SparkSubmit(
    Path program,
    Contender engine,
    int cores,
    long heapMegabytes,
    List<String> options,
    List<Path> jars) {

  public static boolean isProgram(Path file) {
    return Files.isRegularFile(file) && Files.isExecutable(file);
  }

  /** The options that give an engine its settings. */
  public static List<String> optionsOf(Contender engine, Resources resources) {
    List<String> options =
        new ArrayList<>(
            List.of("--conf=spark.sql.shuffle.partitions=" + resources.shufflePartitions()));
    engine.settings(resources).forEach((key, value) -> options.add("--conf=" + key + "=" + value));
    return options;
  }

  /** The caller says where it runs and where its output goes. */
  public ProcessBuilder builder(List<String> scriptAndArguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                program.toString(),
                "--master=local[" + cores + "]",
                "--driver-memory=" + heapMegabytes + "m",
                "--conf=spark.driver.host=127.0.0.1",
                "--conf=spark.ui.enabled=false",
                "--conf=spark.log.level=WARN"));
    if (engine.isBellows()) {
      command.add(
          "--jars=" + BellowsPlugin.class.getProtectionDomain().getCodeSource().getLocation());
    }
    if (!jars.isEmpty()) {
      command.add(
          "--driver-class-path="
              + jars.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)));
    }
    command.addAll(options);
    command.addAll(scriptAndArguments);
    ProcessBuilder builder = new ProcessBuilder(command);
    // Where pip or conda installed it, it needs the Python beside it.
    builder
        .environment()
        .merge(
            "PATH",
            String.valueOf(program.getParent()),
            (path, folder) -> folder + File.pathSeparator + path);
    return builder;
  }

  /** Gives the exit status. The process ends when this one does. */
  public static int runToEnd(ProcessBuilder builder) throws IOException {
    Process process = builder.start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    return process.onExit().join().exitValue();
  }
}
